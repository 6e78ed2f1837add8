"""What a player is shown: never a secret, and the same from a replay as from the battle."""

import numpy as np
import pytest

from starfray import Battle, Replay, StarfrayError
from starfray.core import hooks
from starfray_agents import load_captain
from starfray_agents.play.fight import Fight
from starfray_agents.play.frames import Lens
from tests.frontend.tools import example_position
from tests.support import edited

SIZE = 800, 500
RED, BLUE = range(2)


def frame(battle, viewer):
    return Lens(battle.ruleset, viewer, SIZE).frame(battle.state)


def fight(name, side="red", **setup):
    captains = (load_captain(name, level, 0) for level in ("officer", "ace"))
    return Fight(Battle(name, seed=0, **setup), side, *captains)


def test_hidden_state_alters_no_frame(name, scenario):
    battle = Battle(name, scenario=scenario, seed=1)
    for step in range(150):
        if battle.done:
            break
        if step % 15 == 0:
            for viewer in (RED, BLUE):
                twin = battle.copy(seed=step)
                hooks.redraw_hidden(twin.state, viewer)
                assert frame(twin, viewer) == frame(battle, viewer)
        battle.apply(battle.scripted_action("random"))


def test_a_hidden_drifters_ship_and_its_heat_are_not_shown():
    def heat_up(state):
        state.ships[1].heat = 3

    battle = edited(Battle("drifters", scenario="ambush", seed=0), heat_up)
    for viewer, drawn, heat in ((RED, {"red_0"}, None), (BLUE, {"red_0", "blue_0"}, 3)):
        shown = frame(battle, viewer)
        assert {shape["ship"] for shape in shown.shapes if shape.get("ship")} == drawn
        assert [gauge.now for gauge in shown.ships[1].gauges if gauge.label == "Heat"] == [heat]
    assert not np.array_equal(battle.picture("red"), battle.picture())


def test_d6_sensors_reveal_a_ship_by_stages():
    position = example_position("d6") | {"rules": {"sensors": True}}
    for contact, known in (("undetected", 0), ("detected", 2), ("identified", 3)):
        position["ships"]["red_0"]["contact"] = contact
        shown = frame(Battle.from_dict(position), BLUE)
        drawn = any(shape.get("ship") == "red_0" for shape in shown.shapes)
        assert drawn + bool(shown.ships[0].figures) + bool(shown.ships[0].weapons) == known


def test_a_fight_tells_the_player_all_that_the_side_may_know_and_no_more(name):
    own = fight(name, "blue", scenario="fleet", rules={"round_limit": 2})
    frames = own.open()
    with pytest.raises(StarfrayError, match="until the battle is over"):
        own.replay()
    while not own.over:
        frames += own.order(own.battle.scripted_action()) if own.prompt() else own.carry_on()
    told = [event.text for each in frames for event in each.events]
    assert told == [event.text for event in own.battle.events("blue")]
    assert frames[-1].ships == own.frame().ships
    chances = own.chances()
    assert len(chances) == own.progress.step + 1
    assert chances[-1].win == (own.battle.winner == "blue")
    assert chances == own.chances()
    replay = own.replay()
    assert replay.position(len(replay.moves)) == own.battle.to_dict()


def test_a_replay_is_drawn_as_the_battle_was(name, ruleset):
    battle = Battle(name, scenario="fleet", seed=2)
    replay, lens = Replay.of(battle), Lens(ruleset, RED, SIZE)
    live = [lens.frame(battle.state, battle.events())]
    for _ in range(40):
        replay.apply(battle, battle.scripted_action())
        live.append(lens.frame(battle.state, battle.events(latest=True)))
    saved = Replay.model_validate_json(replay.dumps())
    assert [lens.frame(*still) for still in saved.stills()] == live
