"""Other engines' games under the same random legal play, with observations and masks."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from starfray_agents.benchmarks.workloads import ROWS, Workload


def installed() -> dict[str, Callable[[], Workload]]:
    peers: dict[str, Callable[[], Workload]] = {}
    if find_spec("pyspiel"):
        peers["OpenSpiel backgammon"] = _open_spiel
    if find_spec("pgx"):
        peers["Pgx backgammon"] = partial(_pgx, "backgammon")
        peers["Pgx Connect Four"] = partial(_pgx, "connect_four")
    return peers


def _open_spiel() -> Workload:
    game, chance = import_module("pyspiel").load_game("backgammon"), random.Random(0)

    def play_a_game() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(chance.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.observation_tensor()
                state.apply_action(chance.choice(state.legal_actions()))
                decisions += 1
        return decisions

    return play_a_game


def _pgx(game: str) -> Workload:
    """Batched and compiled as Pgx's own examples do it, on as many CPU threads as JAX takes."""
    jax, pgx = import_module("jax"), import_module("pgx")
    jax.config.update("jax_platforms", "cpu")
    env = pgx.make(game)
    step = jax.vmap(import_module("pgx.experimental").auto_reset(env.step, env.init))

    @jax.jit
    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, choice, dice = jax.random.split(key, 3)
        legal_so_far = state.legal_action_mask.cumsum(axis=1)
        pick = jax.random.uniform(choice, (ROWS, 1)) * legal_so_far[:, -1:]
        return step(state, (legal_so_far > pick).argmax(axis=1), jax.random.split(dice, ROWS)), key

    key = jax.random.PRNGKey(0)
    carried = [jax.jit(jax.vmap(env.init))(jax.random.split(key, ROWS)), key]

    def one_step() -> int:
        carried[:] = jax.block_until_ready(advance(*carried))
        return ROWS

    return one_step
