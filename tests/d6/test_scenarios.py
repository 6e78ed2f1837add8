"""The roster, the goals and the endings."""

from pathlib import Path

import pytest

import starfray
from starfray import Battle, StarfrayError
from tests.d6.cockpit import at, declare, faces, fire, fly, idle_until, position, sheet, ship, zone
from tests.support import kinds, legal, play, pools, seen

EXAMPLES = Path(__file__).parents[2] / "configs"
RUNNER = ship(features=["hyperdrive", "nav_computer"])
# Space, maneuverability, hull, shields, and each weapon's fire control and damage.
PRINTED = {
    "ghtroc_720": "3 1D 3D+2 1D 1D+2/4D",
    "yt_1300": "4 0D 4D 0D 2D/4D",
    "z_95": "7 1D 4D 1D 1D/3D 1D/7D",
    "tie_ln": "10 2D 2D 0D 2D/5D",
    "tie_interceptor": "11 3D+2 3D 0D 3D/6D",
    "tie_bomber": "6 0D 4D+1 0D 2D/3D 3D+2/9D",
    "a_wing": "12 4D 2D+2 1D 3D/5D",
    "x_wing": "8 3D 4D 1D 3D/6D 2D/9D",
    "y_wing": "7 2D 4D 1D+2 2D/5D 2D/9D 3D/4D",
    "b_wing": "6 1D+1 3D 2D 1D/7D 3D/9D 4D/4D 2D/3D",
    "guardian": "9 1D 5D 2D 2D+2/5D",
    "cr90_corvette": "6 2D 4D 2D 3D/4D+2",
    "nebulon_b": "4 1D 3D+2 2D 3D/4D 2D/2D 2D/4D",
    "imperial_star_destroyer": "6 1D 7D 3D 4D/5D 2D+2/3D 4D/6D",
}


def gates(*places):
    return [{"x": x, "y": y, "radius": 2} for x, y in places]


def race(red=None, blue=None, course=((6, 0), (20, 0)), **terms):
    return position(red, blue, goal="race", ceasefire=True, gates=gates(*course), **terms)


def test_the_printed_ships():
    def figures(craft):
        weapons = [f"{weapon.fire_control}/{weapon.damage}" for weapon in craft.weapons]
        return " ".join(
            [str(craft.space), craft.maneuverability, craft.hull, craft.shields, *weapons]
        )

    assert {key: figures(craft) for key, craft in starfray.ruleset("d6").roster.items()} == PRINTED


def test_skills_fall_back_on_mechanical():
    skills = sheet(position(at(0, 0, ship(skills={"mechanical": "3D+1", "sensors": "5D"}))))
    found = {key: tuple(code.values()) for key, code in skills["design"]["skills"].items()}
    assert (found["piloting"], found["astrogation"], found["sensors"]) == ((3, 1), (3, 1), (5, 0))


def test_a_ship_file_reads_alike_however_it_is_typed(tmp_path):
    ruleset, example = starfray.ruleset("d6"), EXAMPLES / "ships" / "d6_courier.toml"
    text = (
        example.read_text("utf-8").replace('"2D+1"', '" 2d + 1"').replace('"missile"', '"MISSILE"')
    )
    (tmp_path / "typed.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert ruleset.ship(tmp_path / "typed.toml") == ruleset.ship(example)


def test_the_example_scenario_plays():
    battle = Battle("d6", scenario=EXAMPLES / "scenarios" / "d6_interdiction.toml", seed=0)
    while not battle.done:
        battle.apply(battle.scripted_action())
    assert battle.winner in ("red", "blue")


def test_the_last_ship_shot_down_loses():
    battle = declare(position(blue=at(10)), "cautious", 1)
    fire(battle, *faces(5, 20), *faces(5, 26), *faces(3, 10))
    assert (battle.ending, battle.reward("red")) == ("destroyed", 1)


def test_no_ship_left_is_a_draw():
    battle = idle_until(position(at(0, breaking_up=1), at(50, overload=1)), 2)
    assert (battle.ending, battle.winner) == ("broke_up", None)


@pytest.mark.parametrize(
    ("blue", "reward"),
    [
        ([at(-16, condition="light")], 0),
        ([at(50, condition="heavy")], 0.5),
        ([at(50, 0, ship(scale="capital")), at(70, in_play=False, speed="stopped")], -0.5),
    ],
)
def test_the_round_limit_goes_by_share_of_strength(blue, reward):
    battle = idle_until(position(at(8, condition="light"), blue, round_limit=1), 2)
    assert (battle.ending, battle.reward("red")) == ("round_limit", reward)


def test_the_runner_jumps_once_past_the_jump_point():
    battle = position(at(0, 0, RUNNER), at(-90), goal="escape", gates=gates((4, 0)), route=-10)
    assert "jump" not in legal(declare(battle.copy(), "cautious", 1))
    assert "gate" in kinds(fly(battle, "cautious", actions=1))
    play(battle, "jump", *faces(4, 16))
    assert (battle.ending, battle.reward("red")) == ("escaped", 1)


def test_a_runner_still_there_at_the_limit_loses():
    battle = position(at(0, 0, RUNNER), goal="escape", gates=gates((99, 0)), round_limit=1)
    assert idle_until(battle, 2).reward("blue") == 0.5


def test_gates_count_in_order_and_the_last_one_wins():
    battle = race(course=((20, 20), (6, 0)))
    assert "gate" not in kinds(fly(battle, "cruising"))
    battle = race(course=((6, 0), (15, 1)))
    assert kinds(fly(battle, "high", *faces(6, 20)))[-3:] == ["gate", "gate", "end"]
    assert (battle.ending, battle.reward("red")) == ("finished", 1)


@pytest.mark.parametrize("total", [28, 10])
def test_nothing_follows_the_finish(total):
    battle = race(course=((3, 0),), zones=[zone("heroic", 7, 1)])
    assert kinds(fly(battle, "cruising", *faces(6, total)))[-1] == "end"


def test_a_race_at_the_limit_goes_to_the_nearer_ship():
    battle = race(at(-60, speed="stopped"), at(-50, speed="stopped"), round_limit=1)
    assert idle_until(battle, 2).reward("blue") == 0.5


@pytest.mark.parametrize(("number", "field"), [(25, "spin"), (29, "crash")])
def test_a_racer_sees_the_risk_and_the_cost_of_each_course(number, field):
    """A spin is a failure by 7 and a crash one by 11. 6D reaches 19 with a chance of 0.6559."""
    rocks = [zone("very_difficult", 6, 2)]
    battle = race(course=((40, 0),), zones=rocks, numbers={"very_difficult": number})
    declare(battle, "cruising")
    ahead, square_left = "outlook.move_1", "outlook.move_6"
    assert seen(battle, f"{ahead}.{field}") == pytest.approx(1 - 0.6559, abs=1e-3)
    assert seen(battle, f"{square_left}.{field}") == 0
    assert (seen(battle, "outlook.gate_range"), seen(battle, f"{ahead}.lag")) == (5, 0)
    assert seen(battle, f"{square_left}.lag") == round(((40**2 + 8**2) ** 0.5 - 32) / 8, 3)


def test_a_ceasefire_bars_shots_and_rams():
    battle = race(blue=at(5))
    battle.apply("speed_cruising")
    assert not any(name.startswith(("declare", "fire", "ram")) for name in legal(battle))


def test_the_seed_lays_the_course():
    def course(seed):
        saved = Battle("d6", scenario="race", seed=seed).to_dict()
        return saved["gates"], saved["zones"]

    assert course(1) == course(1) != course(2)
    assert [len(part) for part in course(1)] == [5, 8]


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"goal": "race"}, "needs gates"),
        ({"goal": "race", "gates": gates((99, 0))}, "on the field"),
        ({"zones": [zone("easy")], "asteroid_fields": 8}, "8 at most"),
    ],
)
def test_a_scenario_must_hang_together(keys, complaint):
    with pytest.raises(StarfrayError, match=complaint):
        Battle("d6", scenario={"name": "Odd"} | keys)


@pytest.mark.parametrize("placed", [0, 7, 8])
def test_a_scenario_may_use_every_zone(placed):
    zones = [{"x": 4 * n, "y": 15, "radius": 1, "terrain": "heroic"} for n in range(placed)]
    crowded = {"name": "Crowded", "zones": zones, "asteroid_fields": 8 - placed}
    laid = Battle("d6", scenario=crowded, seed=0).state.zones
    assert [(each.x, each.radius) for each in laid[:placed]] == [(4 * n, 1) for n in range(placed)]
    assert all(each.radius >= 3 for each in laid[placed:])


def test_the_last_of_eight_zones_is_terrain():
    zones = [zone("easy", x=-50 - n, radius=1) for n in range(7)] + [zone("difficult", 6, 2)]
    events = fly(position(zones=zones), "cruising", *faces(6, 30))
    assert pools(events) == [("piloting", 6)]
