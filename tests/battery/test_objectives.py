"""Objectives, which every ruleset has."""

import numpy as np
import pytest

from starfray import Batch, Battle, StarfrayError, ruleset
from starfray.core.names import NOBODY
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.pilots import Pilot
from starfray.runtime.setups import Setup
from starfray_agents.matches.contests import play_out
from starfray_agents.training.curriculum import curriculum, deal_rows
from starfray_agents.training.recipe import Recipe
from tests.support import flown, seen

SHIP = {"trek": "constitution", "drifters": "quillback", "d6": "x_wing", "d20": "escort"}
ROUNDS = {"trek": 12, "drifters": 6, "d6": 16, "d20": 30}  # about the length of a fight
KINDS = ["destroy", "disable", "protect", "survive", "escape"]


def mission(name, **objectives):
    pair = [SHIP[name]] * 2
    return {"name": "Mission", "red": pair, "blue": pair, "objectives": objectives}


def aim(name, kind, side="red", **more):
    other = "blue" if side == "red" else "red"
    owner = other if kind in ("destroy", "disable") else side
    named = {} if kind == "survive" else {"ship": f"{owner}_1"}
    rounds = ROUNDS[name] * (3 if kind == "escape" else 1)
    return {side: {"kind": kind, **named, "rounds": rounds, **more}}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("pilot", [Pilot.SCRIPTED, Pilot.RECKLESS])
def test_the_result_follows_from_what_became_of_the_ship(name, ruleset, kind, side, pilot):
    objectives = aim(name, kind, ("red", "blue")[side])
    engine = flown(Setup(ruleset, mission(name, **objectives)), 300, pilot, pilot)
    (objective,) = objectives.values()
    ships, reward = engine.records["ships"], engine.reward[:, side]
    owner = 1 - side if kind in ("destroy", "disable") else side
    ship, contested = ships[:, 2 * owner + 1], ships["in_play"][:, :4].any(axis=1)
    endings = np.array(ruleset.endings.keys())[engine.ending]
    assert (engine.rounds <= objective["rounds"]).all()
    assert not (endings == "round_limit").any()
    assert (reward[endings == "objective_met"] > 0).all()
    assert (reward[endings == "objective_failed"] < 0).all()
    lost, left = contested & ~ship["in_play"] & ~ship["left"], contested & ship["left"]
    wanted = {"escape": (-1, 1), "protect": (-1, -0.5), "destroy": (1, 0.5), "disable": (1, 0.5)}
    if kind in wanted:
        assert (reward[lost] == wanted[kind][0]).all() and (reward[left] == wanted[kind][1]).all()
    if kind in ("protect", "survive"):
        assert (engine.rounds[endings == "objective_met"] == objective["rounds"]).all()
    settled = np.isin(endings, ["objective_met", "objective_failed"])
    assert settled.any() or pilot == Pilot.RECKLESS


class Heedless(Commander):
    """The script, shown the same battle with no objectives."""

    def __init__(self, ruleset):
        self.ruleset = ruleset

    def command(self, engine, rows):
        records = engine.records.view(np.uint8).reshape(engine.n, -1)[rows]
        objectives = records.view(engine.records.dtype)["objectives"]
        objectives["kind"] = objectives["ship"] = NOBODY
        blind = Engine.at(self.ruleset, engine.records[:1], len(rows))
        blind.load_rows(records)
        return blind.choose(Pilot.SCRIPTED, np.arange(len(rows)), engine.draw(rows))


def played(ruleset, kind, captain, **more):
    setup = Setup(ruleset, mission(ruleset.name, **aim(ruleset.name, kind, **more)))
    engine = Engine.of([setup], 500)
    engine.seed(0)
    play_out(engine, (captain, "scripted"), np.zeros(500, int))
    return engine


def test_the_script_goes_for_the_ship_that_is_named(ruleset):
    def named_fell_alone(captain):
        in_play = played(ruleset, "destroy", captain).records["ships"]["in_play"]
        return (in_play[:, 2] & ~in_play[:, 3]).mean() - (in_play[:, 3] & ~in_play[:, 2]).mean()

    assert named_fell_alone("scripted") > named_fell_alone(Heedless(ruleset))


@pytest.mark.parametrize("kind", ["protect", "survive"])
def test_the_script_holds_out_more_often_for_knowing_that_it_must(name, ruleset, kind):
    met = ruleset.endings.named("objective_met")
    knowing, heedless = (
        (played(ruleset, kind, captain, rounds=2 * ROUNDS[name] // 3).ending == met).mean()
        for captain in ("scripted", Heedless(ruleset))
    )
    assert knowing > heedless


@pytest.mark.parametrize("captain", ["scripted", "ace"])
def test_a_ship_that_must_get_away_does(ruleset, captain):
    engine = played(ruleset, "escape", captain)
    left, won = engine.records["ships"]["left"][:, 1], engine.reward[:, 0] > 0
    assert left[left | ~won].mean() > 0.12  # it has no need to where its side wins the fight first
    if captain == "scripted":
        assert left.mean() > 0.1


def test_training_meets_each_kind_of_objective_on_each_side(name):
    mix = curriculum(Recipe(ruleset=name))
    assert sum(mix.values()) == pytest.approx(1)
    dealt = [list(mix)[number].scenario.objectives for number in set(deal_rows(mix.values(), 1024))]
    drawn = {(side.key, one.kind.key) for each in dealt for side, one in each.items()}
    assert len(drawn) == 2 * len(KINDS)


def test_both_objectives_are_in_the_observation(name):
    objectives = aim(name, "escape", from_round=3) | aim(name, "destroy", "blue", ship="red_0")
    battle = Battle(name, scenario=mission(name, **objectives), seed=0)

    def flags(viewer):
        fields = (f.name for f in battle.ruleset.fields if f.name.startswith("objective."))
        return {key[10:]: n for key in fields if (n := seen(battle, key, viewer))}

    own = {"ours.escape": 1, "theirs.destroy": 1, "wait": 2, "this_ship": 1, "ally_0": 1}
    assert flags("red_0") == flags("red_1") == own
    theirs = {"theirs.escape": 1, "ours.destroy": 1, "wait": 2, "enemy_0": 1, "enemy_1": 1}
    assert flags("blue_1") == theirs
    assert Battle.from_dict(battle.to_dict()).to_dict() == battle.to_dict()


def test_no_script_leaves_before_its_time(name, ruleset):
    engine = flown(Setup(ruleset, mission(name, **aim(name, "escape", from_round=4))), 300)
    left = engine.records["ships"]["left"][:, 1]
    assert left.any() and (engine.rounds[left] >= 4).all()


def test_a_position_takes_objectives_as_a_scenario_does(name):
    ships = dict.fromkeys(("red_0", "red_1", "blue_0"), SHIP[name])
    position = {"environment": name, "to_act": "red", "ships": ships}
    battle = Battle.from_dict(position | {"objectives": {"Red": {"kind": "protect", "rounds": 7}}})
    assert battle.to_dict()["objectives"]["red"]["ship"] == "red_0"
    assert battle.state.round_limit == 7
    with pytest.raises(StarfrayError, match="must name a blue ship"):
        Battle.from_dict(position | {"objectives": {"red": {"kind": "destroy", "ship": "red_1"}}})


@pytest.mark.parametrize(("kind", "reward"), [("destroy", -0.5), ("survive", 1)])
def test_only_the_side_whose_time_is_up_is_judged(kind, reward):
    scenario = mission("trek", red={"kind": kind, "rounds": 1}, blue={"kind": kind})
    engine = flown(Setup(ruleset("trek"), scenario | {"starting_range": "long_sensors"}), 20)
    assert (engine.reward[:, 0] == reward).all()


def test_a_mission_can_be_given_or_changed_in_mid_fight(name):
    battle = Battle(name, scenario="escort", seed=0)
    changed = battle.to_dict() | {"objectives": {"red": {"kind": "survive", "rounds": 2}}}
    assert Battle.from_dict(changed).state.round_limit == 2
    fight, runs = Battle(name, scenario=mission(name), seed=0).to_dict(), aim(name, "escape")
    batch = Batch.from_battles([Battle.from_dict(fight | {"objectives": runs})] * 64, seed=0)
    met, escapes = batch.ruleset.endings.named("objective_met"), 0
    for _ in range(400):
        batch.step(batch.scripted_actions())
        escapes += (batch.done & (batch.ending == met)).sum()
    assert escapes > 3


@pytest.mark.parametrize(
    ("objective", "cause"),
    [
        ({"kind": "protect", "ship": "blue_0"}, "must name red_0 or red_1"),
        ({"kind": "destroy", "ship": "blue_2"}, "must name blue_0 or blue_1"),
        ({"kind": "survive", "ship": "red_0"}, "must name no ship"),
        ({"kind": "escort"}, "protect"),
        ({"kind": "escape", "rounds": 3, "from_round": 4}, "within its rounds"),
    ],
)
def test_an_objective_that_makes_no_sense_is_refused(objective, cause):
    with pytest.raises(StarfrayError, match=cause):
        Battle("trek", scenario=mission("trek", red=objective))
