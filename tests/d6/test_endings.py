"""No ending pays the loser, and no seat is favoured."""

import pytest

import starfray
from starfray import Battle
from starfray_agents import duel
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    idle_until,
    position,
    ship,
    unopposed,
    zone,
)
from tests.support import kinds

KILL = [*faces(7, 30), *faces(3, 4)]  # a head-on collision at cruising speed, and the hull roll
SEVERE = [*faces(4, 18), *faces(3, 4)]
BREAK_UP = 5  # on the severe table
ROSTER = list(starfray.ruleset("d6").roster)
GATE = [{"x": 90, "y": 0, "radius": 2}]


def head_on(rammer="red", red=None, **terms):
    """The ram is declared, and is sure to hit on a roll of 18."""
    order = [f"{side}_0" for side in (rammer, "blue" if rammer == "red" else "red")]
    battle = position(red or at(0), at(6, heading=180), order=order, **terms)
    return declare(battle, "cruising", 1)


def ram(battle, *dice):
    return unopposed(battle, "ram_enemy_0", *faces(5, 18), *dice)


@pytest.mark.parametrize("rammer", ["red", "blue"])
@pytest.mark.parametrize(
    "terms", [{}, {"goal": "escape", "gates": GATE}, {"goal": "race", "gates": GATE}]
)
def test_a_ram_that_leaves_no_ship_loses(rammer, terms):
    battle = head_on(rammer, **terms)
    events = ram(battle, *KILL, *faces(4, 20), *faces(3, 4))
    assert (battle.ending, battle.reward(rammer)) == ("crashed", -1)
    assert (events[-2].kind, events[-2].ship) == ("blamed", f"{rammer}_0")


def test_a_collision_that_leaves_no_ship_loses():
    battle = position(at(0), at(6, heading=180), terrain="heroic")
    fly(battle, "cruising", *faces(6, 19), *KILL, *KILL)
    assert (battle.ending, battle.reward("red")) == ("crashed", -1)


def test_a_ram_that_leaves_the_rammer_breaking_up_loses():
    battle = head_on()
    ram(battle, *KILL, *SEVERE, BREAK_UP, 6)
    assert battle.reward("red") == -1


def test_a_ram_that_dooms_both_ships_loses_when_they_go():
    battle = head_on()
    ram(battle, *faces(7, 18), *faces(3, 4), BREAK_UP, 1, *SEVERE, BREAK_UP, 1)
    assert not battle.done
    assert idle_until(battle, 3).reward("red") == -1


def test_a_ship_that_dooms_itself_on_a_rock_is_to_blame():
    battle = position(at(0), at(90, breaking_up=2), zones=[zone("heroic", x=4, radius=2)])
    fly(battle, "cruising", *faces(6, 19), *SEVERE, BREAK_UP, 1)
    assert idle_until(battle, 3).reward("red") == -1


def test_a_harmless_ram_is_forgotten():
    battle = position(at(0, breaking_up=1), at(6, heading=180, overload=1))
    ram(declare(battle, "cruising", 1), *faces(7, 8), *faces(3, 17), *faces(4, 5), *faces(3, 17))
    assert idle_until(battle, 2).done
    assert battle.winner is None


def test_a_last_missile_that_wins_the_fight_is_no_draw():
    hulk = at(0, 0, ship(gun(ammunition=1)), speed="stopped", drives_out=True)
    battle = position(hulk, at(10))
    battle.apply("declare_1")
    fire(battle, *faces(5, 20), *faces(5, 26), *faces(3, 10))
    assert (battle.ending, battle.reward("red")) == ("destroyed", 1)


@pytest.mark.parametrize(
    "ruin", [{"batteries": [{"guns": {"front": 0}, "ammunition": -1}]}, {"breaking_up": 4}]
)
def test_a_disarmed_or_doomed_ship_is_behind_on_points(ruin):
    battle = position(at(0, condition="light", **ruin), at(50, condition="severe"), round_limit=1)
    assert idle_until(battle, 2).reward("red") == -0.5


@pytest.mark.parametrize(("x", "reward"), [(-19, 0.5), (-20, 0), (-21, -0.5)])
def test_level_points_go_to_the_side_nearest_the_middle(x, reward):
    battle = position(at(x, speed="stopped"), at(0, 20, speed="stopped"), round_limit=1)
    assert idle_until(battle, 2).reward("red") == reward
    assert ("holds_field" in kinds(battle.events())) == bool(reward)


@pytest.mark.parametrize(("contact", "reward"), [("detected", 0.5), ("undetected", -0.5)])
def test_a_ship_that_was_never_found_counts_for_nothing_on_points(contact, reward):
    red = at(0, speed="stopped", contact=contact)
    blue = at(90, speed="stopped", contact="detected", condition="severe")
    battle = position(red, blue, round_limit=1, rules={"sensors": True})
    assert idle_until(battle, 2).reward("red") == reward


def turned_round(battle):
    """The same position from the other end of the table, with the sides' colours changed."""

    def swapped(value):
        if isinstance(value, list):
            return [swapped(item) for item in value]
        if isinstance(value, dict):
            flipped = {key: 0.0 - value[key] for key in ("x", "y") if key in value}
            if "heading" in value:
                flipped["heading"] = (value["heading"] + 180) % 360
            return {swapped(key): swapped(item) for key, item in value.items()} | flipped
        side, _, number = str(value).partition("_")
        other = {"red": "blue", "blue": "red"}.get(side)
        return f"{other}_{number}" if other and number.isdigit() else value

    return Battle.from_dict(swapped(battle.to_dict()))


def assert_alike_from_either_seat(battle):
    twin = turned_round(battle)
    assert twin.legal_actions() == battle.legal_actions()
    assert twin.observation() == pytest.approx(battle.observation(), abs=1e-6)
    for tactic in battle.ruleset.tactics:
        assert twin.scripted_action(tactic.key) == battle.scripted_action(tactic.key)


@pytest.mark.parametrize("kind", ["duel", "fleet", "hunt"])
def test_no_order_or_observation_depends_on_the_seat(kind):
    battle = Battle("d6", scenario=kind, seed=2)
    for _ in range(80):
        if not battle.done:
            assert_alike_from_either_seat(battle)
            battle.apply(battle.scripted_action())


def test_a_move_onto_the_enemys_own_spot_is_weighed_alike_from_either_seat():
    for gap in range(2, 9):
        battle = position(at(0), at(gap, heading=180))
        for order in ("speed_cruising", "pass", "straight", "pass"):
            assert_alike_from_either_seat(battle)
            battle.apply(order)


@pytest.mark.parametrize("captain", ["scripted", "random"])
def test_twins_score_a_half_from_either_seat(captain):
    battles = 200
    for key in ROSTER:
        score = duel("d6", captain, captain, battles, red=[key], blue=[key], seed=0).score
        assert score == pytest.approx(0.5, abs=3.3 * 0.5 / battles**0.5), key
