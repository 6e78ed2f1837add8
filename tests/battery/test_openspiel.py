"""Each ruleset as an OpenSpiel game."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import starfray.openspiel  # noqa: F401


def short(name, **params):
    return pyspiel.load_game(f"starfray_{name}", {"round_limit": 2, **params})


def at_a_decision(state, generator):
    while state.is_chance_node():
        state.apply_action(generator.choice(state.legal_actions()))
    return state


def test_random_simulations(name):
    pyspiel.random_sim_test(short(name), num_sims=2, serialize=True, verbose=False)


def test_its_own_searches_choose_legal_orders(name):
    game, generator = short(name), np.random.RandomState(0)
    state = at_a_decision(game.new_initial_state(), generator)
    playouts = mcts.RandomRolloutEvaluator(1, generator)
    for bot in (
        mcts.MCTSBot(game, 2, 8, playouts, random_state=generator),
        ismcts.ISMCTSBot(game, playouts, 2, 8, random_state=generator),
    ):
        assert bot.step(state) in state.legal_actions()


def test_each_die_is_a_chance_node_with_the_battles_own_result():
    generator, rolled = np.random.RandomState(0), 0
    game = short("trek", red="galaxy", blue="anvil", round_limit=9)
    state = at_a_decision(game.new_initial_state(), generator)
    while not state.is_terminal():
        battle, faces = state.battle, []
        state.apply_action(action := battle.scripted_action())
        while state.is_chance_node():
            assert state.chance_outcomes() == [(face, 1 / 6) for face in range(6)]
            faces.append(generator.randint(1, 7))
            state.apply_action(faces[-1] - 1)
        battle.apply(action, dice=faces)
        assert battle.to_dict()["ships"] == state.battle.to_dict()["ships"]
        rolled += len(faces)
    assert rolled > 10 and state.returns() == [battle.reward("red"), battle.reward("blue")]


def test_an_information_state_keeps_a_secret_that_resampling_draws_anew():
    generator = np.random.RandomState(0)
    state = at_a_decision(short("d6", scenario="hunt").new_initial_state(), generator)
    player = state.current_player()
    twins = [state.resample_from_infostate(player, generator.rand) for _ in range(5)]
    assert len({str(twin.battle.to_dict()["ships"]) for twin in twins}) > 1
    for twin in twins:
        assert twin.information_state_string(player) == state.information_state_string(player)
        assert twin.observation_tensor(player) == state.observation_tensor(player)
