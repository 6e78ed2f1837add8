"""The league, what it trains on, and runs that are stopped."""

import json
import time
from itertools import product

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import starfray
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from starfray_agents.matches.ships import TESTING, invented_ships
from starfray_agents.training import curriculum, league, runs, selfplay, trainer
from starfray_agents.training.best_response import best_response
from starfray_agents.training.form import MOST_ROWS, Form
from starfray_agents.training.policies import untrained
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from tests.core.test_processes import python

SMALL = Recipe(ruleset="trek", steps=6000, rows=64, rollout=16, minibatch=256, layers=[16])
TREK = starfray.ruleset("trek")


def fixed_actor(liked):
    """A network that takes the order `liked` whenever it may, and otherwise does not give up."""
    actor = untrained(SMALL.changed(encoder=0)).actor()
    bias = [-50.0 * ("self_destruct" in action.name) for action in TREK.actions]
    bias[TREK.action(liked)] = 50.0
    actor[1].bias.data = torch.tensor(bias)
    return actor


@pytest.fixture
def often_reviewed(monkeypatch):
    monkeypatch.setattr(trainer, "LEAST_STEPS_BETWEEN_REVIEWS", 1500)
    monkeypatch.setattr(trainer, "REVIEW_BATTLES", 16)


def test_the_snapshot_that_gives_more_trouble_is_drawn_more(monkeypatch):
    monkeypatch.setattr(league, "WATCH", 1)
    env = selfplay.SelfPlayVecEnv(SMALL.changed(rows=512, scripted_share=0, snapshot_share=1), 0)
    for liked in ("self_destruct", "attack_enemy_0"):
        env.league.enrol(fixed_actor(liked), 0)
    env.reset()
    for _ in range(1500):
        env.step(env.batch.random_actions())
    quitter, fighter = env.league.snapshots
    assert quitter.score > fighter.score + 0.2
    wanted = (1 - fighter.score) ** 2 / ((1 - fighter.score) ** 2 + (1 - quitter.score) ** 2)
    assert np.mean(env.league.facing == 1) > wanted - 0.1


def test_a_full_league_drops_its_least_troublesome():
    members = selfplay.SelfPlayVecEnv(SMALL, 0).league
    for steps in range(league.MOST_SNAPSHOTS):
        members.enrol(fixed_actor("pass"), steps)
    members.snapshots[3].score = 0.9
    members.enrol(fixed_actor("pass"), 99)
    assert [past.steps for past in members.snapshots] == [0, 1, 2, 99, 4, 5, 6, 7]


def test_nothing_is_learned_from_a_rivals_decisions():
    model = selfplay.build_model(SMALL.changed(rival="search:2"), 0).learn(1)
    buffer = model.rollout_buffer
    assert 0.2 < buffer.own.mean() < 0.8
    assert model.num_timesteps == buffer.own.sum()
    given = torch.cat([part.old_log_prob for part in buffer.get(100)]).numpy()
    assert np.array_equal(np.sort(given), np.sort(buffer.log_probs[buffer.own]))


def test_imitation_teaches_the_scripts_orders():
    model = selfplay.build_model(SMALL.changed(rows=256, layers=[64]), 0)
    batch = starfray.Batch("trek", 1000, seed=0)
    for _ in range(20):
        batch.step(batch.scripted_actions())

    def agreement():
        chosen = model.predict(batch.obs, action_masks=batch.mask, deterministic=True)[0]
        return np.mean(chosen == batch.scripted_actions())

    before, model.env.imitating = agreement(), True
    model.learn(50_000)
    assert before < 0.5 < 0.75 < agreement()


@pytest.mark.parametrize(("ships", "others"), [(1, 1), (3, 5)])
def test_guidance_weighs_the_scripts_orders_by_the_crowd(ships, others):
    fleet = ["galaxy"] * ships
    env = selfplay.SelfPlayVecEnv(SMALL.changed(red=fleet, blue=fleet, guidance=0.5, rows=4096), 0)
    env.reset()
    lessons = env.batch.scripted_actions().copy()
    env.step(env.batch.random_actions())
    assert env.heed.mean() == pytest.approx(0.5 * others, rel=0.1)
    assert np.array_equal(env.lesson[env.heed > 0], lessons[env.heed > 0])


def test_a_long_fight_is_judged_by_its_exchanges_unless_it_has_an_objective():
    cases = ("duel", 1, 0.98), ("duel", 0.5, 0.98**0.5), ("duel", 0, 1), ("escort", 1, 1)
    for scenario, attrition, discount in cases:
        recipe = SMALL.changed(scenario=scenario, attrition=attrition, gamma=1, contempt=1)
        env = selfplay.SelfPlayVecEnv(recipe, 0)
        env.reset()
        env.ages[32:] = 1000
        env.step(env.batch.random_actions())
        assert env.discount == pytest.approx([1] * 32 + [discount] * 32)
        going_on = ~env.batch.done
        assert env.pay.mean(axis=1)[going_on] == pytest.approx(env.discount[going_on] - 1, abs=1e-6)


def form_after(steps, setups):
    """`scripted` against itself in the first set-up, and against random play in any others."""
    batch = starfray.Batch.from_setups(setups, 512, seed=0)
    shares, rows = [1 / len(setups)] * len(setups), np.arange(512)
    form = Form(batch.engine, shares, np.ones(512, bool), 0)
    batch.engine.set_pilots(Pilot.SCRIPTED, rows, rows % 2)
    batch.reset(0)
    for _ in range(steps):
        scripted = batch.scripted_actions().copy()
        batch.step(np.where(form.playing == 0, scripted, batch.random_actions()))
        form.note_step()
    return form


def test_a_set_up_that_goes_badly_gets_more_rows_and_guidance_and_a_lopsided_one_does_not():
    lopsided = Setup(TREK, "duel", ["galaxy"] * 3, ["corsair"])
    form = form_after(3000, [lopsided, Setup(TREK, "duel", "galaxy", "galaxy")])
    assert form.scores == pytest.approx([0.5, 0], abs=0.06)
    assert np.mean(form.playing == 1) == pytest.approx(MOST_ROWS / (MOST_ROWS + 1), abs=0.08)
    assert form.guidance(0)[form.playing == 1].min() > 8 * form.guidance(0).min()


def test_the_mix_has_fights_of_every_pair_of_sizes(name):
    mix = curriculum.curriculum(Recipe(ruleset=name))
    assert {tuple(map(len, setup.fleets[:2])) for setup in mix} == set(
        product([1, 2, 3, 4], repeat=2)
    )


def test_each_ships_mirror_duels_have_as_many_rows(name, ruleset):
    mix = curriculum.curriculum(
        Recipe(ruleset=name, duel_share=1, mirror_share=1, invented_share=0)
    )
    ships = len(ruleset.armed_roster)
    assert [share for share in mix.values() if share] == pytest.approx([1 / ships] * ships)


def test_the_mix_has_every_scenario_and_no_ship_of_the_test(name, ruleset):
    mix = curriculum.curriculum(Recipe(ruleset=name))
    assert sum(mix.values()) == pytest.approx(1)
    rows = np.bincount(curriculum.deal_rows(mix.values(), 1000))
    assert rows == pytest.approx(1000 * np.array(list(mix.values())), abs=1)
    assert {setup.scenario.name for setup in mix} == {s.name for s in ruleset.scenarios.values()}
    flown = [entry[0] for setup in mix for entry in setup.fleets[0][0]]
    figures = {ship.model_dump_json(exclude={"name"}) for ship in flown}
    assert len(figures) > 400
    strangers = invented_ships(ruleset, 100, TESTING)
    assert not figures & {ship.model_dump_json(exclude={"name"}) for ship in strangers}


def test_a_run_for_one_ship_and_house_rules_flies_nothing_else():
    recipe = SMALL.changed(red=["anvil"], blue=["oracle"], rules={"round_limit": 3})
    batch = selfplay.SelfPlayVecEnv(recipe, 0).batch
    assert {tuple(batch.battle(row).ships.values()) for row in range(64)} == {
        ("Red Anvil", "Blue Oracle")
    }
    assert set(batch.engine.records["round_limit"]) == {3}


def test_a_run_folder_tells_its_story(tmp_path, often_reviewed):
    shown = []
    last = trainer.train(SMALL, tmp_path, report=lambda *line: shown.append(line))
    index = json.loads((tmp_path / "run.json").read_text("utf-8"))
    assert Recipe(**index["recipe"]) == SMALL
    assert index["versions"]["torch"].startswith(torch.__version__[:4])
    logged = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("review/score")
    assert [(e.step, e.value) for e in logged] == [(p.steps, p.score) for p in last.curve]
    assert shown[-1] == (1, last.steps, last.curve[-1].score)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_seed_fixes_a_run_league_and_all(tmp_path, often_reviewed):
    saved = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        trainer.train(SMALL.changed(imitation=0.2), folder)
        saved.append(next(folder.glob("*.pt")).read_bytes())
    assert saved[0] == saved[1]


@pytest.mark.parametrize("writes", [4, 5])  # between checkpoints, and between one's two files
def test_a_run_that_dies_while_saving_resumes_with_its_league(
    tmp_path, often_reviewed, monkeypatch, writes
):
    whole, allowed = runs.write_whole, iter(range(writes + 4))
    with monkeypatch.context() as dying:
        dying.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        dying.setattr(runs, "write_whole", lambda *given: (next(allowed), whole(*given)))
        with pytest.raises(StopIteration):
            trainer.train(SMALL, tmp_path)
    run = Run(tmp_path)
    stopped = run.checkpoint()
    (first,) = run.restore(stopped, untrained(SMALL))
    assert 0 < first.steps <= stopped.steps < SMALL.steps
    last = trainer.train(SMALL, tmp_path, resume=True)
    kept, *later = run.restore(last, untrained(SMALL))
    assert later
    assert last.curve[0] == stopped.curve[0]
    assert all(map(torch.equal, first.actor.parameters(), kept.actor.parameters()))


def test_a_killed_run_resumes(tmp_path):
    process = python(f"""
from starfray_agents.training import trainer
trainer.SECONDS_BETWEEN_CHECKPOINTS = 0
trainer.train(trainer.Recipe(**{SMALL.changed(steps=10**9).model_dump()}), {str(tmp_path)!r})
""")
    run = Run(tmp_path)
    while process.poll() is None and not (run.exists() and run.checkpoint().steps > 3000):
        time.sleep(0.01)
    process.kill()
    process.communicate()
    steps = run.checkpoint().steps
    assert steps > 3000
    assert steps < trainer.train(SMALL.changed(steps=steps + 1), tmp_path, resume=True).steps


def test_a_best_response_gets_half_the_captains_decisions(tmp_path):
    steps = trainer.train(SMALL.changed(rules={"round_limit": 9}), tmp_path).steps
    recipe = best_response("trek", str(tmp_path / "captain.onnx"))
    half = (steps + 1) // 2
    assert (recipe.steps, recipe.layers, recipe.rules) == (half, [16], {"round_limit": 9})
    assert (recipe.rival, recipe.duel_share) == (str(tmp_path / "captain.onnx"), 1)
