"""How true a shipped captain's stated chances are, in fresh battles with itself."""

from typing import Any

import numpy as np

from starfray.battle import Battle
from starfray.core.state import MAX_SHIPS
from starfray.definition import Ruleset
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.seeds import generator_for
from starfray.runtime.setups import Setup
from starfray_agents.captains.protocol import ONLY_ROW, Captain
from starfray_agents.matches.contests import play_out

BATTLES, TENTHS = 2048, 10
FIGHTS, BATTLES_A_FIGHT = 16, 300


class Witness(Commander):
    """Flies as a captain does, and notes its stated chances and the orders that give up."""

    def __init__(self, captain: Captain) -> None:
        self.captain, self.ruleset = captain, captain.ruleset
        self.notes: list[tuple[np.ndarray, ...]] = []

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        actions = self.captain.command(engine, rows)
        quits = engine.giving_up(rows)[np.arange(len(rows)), actions]
        self.notes.append(
            (rows, engine.side[rows], self.captain.chances(engine, rows)[:, 0], quits)
        )
        return actions


def watch(captain: Captain, setups: list[Setup], battles: int, seed: int) -> tuple[Any, ...]:
    """For each decision: its battle, its side, the stated chance, any giving up, and any win."""
    engine, witness = Engine.of(setups, battles), Witness(captain)
    engine.seed(seed)
    play_out(engine, (witness, witness), np.zeros(battles, np.int64))
    rows, sides, stated, quits = map(np.concatenate, zip(*witness.notes, strict=True))
    return rows, sides, stated, quits, engine.winner[rows] == sides


def drawn_in_duels(ruleset: Ruleset) -> list[str]:
    drawn = ruleset.scenario("duel").red[0]
    return [ship for ship in ruleset.armed_roster if ship in drawn or "any" in drawn]


def throughout(captain: Captain, seed: int) -> dict[str, Any]:
    """Half of the battles are duels, and half have one to four ships a side. Each counts alike."""
    ruleset, sizes = captain.ruleset, range(1, MAX_SHIPS + 1)
    ships = drawn_in_duels(ruleset)
    setups = [Setup(ruleset, "duel", [ships] * r, [ships] * b) for r in sizes for b in sizes]
    rows, _, stated, quits, won = watch(
        captain, setups + [Setup(ruleset)] * len(setups), BATTLES, seed
    )
    weights, order = 1 / np.bincount(rows)[rows], np.argsort(stated)
    tenth = np.empty(len(rows), np.int64)
    tenth[order] = np.minimum(weights[order].cumsum() / weights.sum() * TENTHS, TENTHS - 1)
    means = (np.bincount(tenth, weights * x) / np.bincount(tenth, weights) for x in (stated, won))
    return {
        "tenths": [{"stated": said, "won": were} for said, were in zip(*means, strict=True)],
        "gives_up_while_ahead": len(set(rows[quits & (stated > 0.5)])) / BATTLES,
    }


def at_the_start(captain: Captain, seed: int) -> list[dict[str, Any]]:
    """Fights of ships drawn at random, with sides that differ by one."""
    ruleset, generator, fights = captain.ruleset, generator_for(seed, "fights"), []
    for number in range(FIGHTS):
        sizes = generator.permutation(generator.integers(1, MAX_SHIPS) + np.arange(2))
        red, blue = (generator.choice(drawn_in_duels(ruleset), n).tolist() for n in sizes)
        battle = Battle(ruleset.name, red=red, blue=blue, seed=number)
        glance = float(captain.chances(battle.engine, ONLY_ROW)[0, 0])
        stated = {"stated": captain.advise(battle).win, "glance": glance}
        fights.append({"red": red, "blue": blue, **stated, "won": won_from(captain, battle, seed)})
    return fights


def won_from(captain: Captain, battle: Battle, seed: int) -> float:
    """The deciding side's share of wins from here, with all that it cannot know as it truly is."""
    engine = Engine.at(captain.ruleset, battle.engine.records, BATTLES_A_FIGHT)
    engine.load_rows(np.tile(battle.engine.records.view(np.uint8), (engine.n, 1)))
    engine.seed(seed)
    while len(rows := np.flatnonzero(engine.waiting)):
        engine.step(captain.command(engine, rows), rows)
    return float(np.mean(engine.winner == battle.engine.side[0]))
