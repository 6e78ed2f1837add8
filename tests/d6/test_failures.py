"""The failure table, collisions and ramming."""

import pytest

from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fly,
    next_turn,
    position,
    sheet,
    ship,
    told,
    unopposed,
    witnessed,
    zone,
)
from tests.support import kinds, legal, play, pools

STURDY = ship(hull="15D")
HOLDS = faces(15, 89)
ACE = ship(skills={"mechanical": "6D"})  # with a second action, flies with 7D and shoots with 6D


def harmless(dice):
    """A collision of so many dice that a STURDY hull shrugs off."""
    return [*faces(dice, dice + 1), *HOLDS] if dice > 0 else []


def rocks(figures=STURDY, speed="cruising", terrain="heroic", **changes):
    return position(at(0, 0, figures, speed=speed), zones=[zone(terrain, 3, 1, **changes)])


@pytest.mark.parametrize(
    ("margin", "outcome", "units"),
    [
        (0, "flies", 8),
        (1, "slight_slip", 8),
        (3, "slight_slip", 8),
        (4, "slip", 4),
        (6, "slip", 4),
        *((margin, "spin", 2) for margin in (7, 10, 11, 16, 21)),
    ],
)
def test_the_failure_table_in_empty_space(margin, outcome, units):
    battle = position(terrain="heroic")
    events = fly(battle, "cruising", *faces(6, 35 - margin), *[1] * (outcome == "spin"))
    assert (kinds(events)[1], sheet(battle)["x"]) == (outcome, units)


@pytest.mark.parametrize(("margin", "units", "heading"), [(3, 7, 45), (4, 4, 0), (7, 2, 60)])
def test_a_move_cut_short_rounds_up_and_loses_its_last_turn(margin, units, heading):
    battle = position(terrain="heroic")
    spin = [1] * (margin == 7)
    fly(battle, "cruising", *faces(6, 35 - margin), *spin, cut=1, last="turn_right_45")
    assert (sheet(battle)["x"], sheet(battle)["heading"]) == (units, heading)


@pytest.mark.parametrize(("margin", "now", "later"), [(3, 1, 0), (4, 3, 1)])
def test_slips_cost_dice_this_round_and_next(margin, now, later):
    battle = position(at(0, 0, ACE), at(20, speed="stopped"), terrain="heroic")
    fly(battle, "cruising", *faces(7, 35 - margin), actions=1)
    declare(battle, "stopped")
    battle.apply("fire_0_enemy_0")
    battle.apply("pass", dice=[2] * (6 - now) + [5, 5, 2, 2] + [2] * 9)
    assert pools(battle.events(latest=True))[0] == ("gunnery", 6 - now)
    battle.apply("pass")
    assert pools(fly(battle, "cruising", *faces(8 - later, 36))) == [("piloting", 8 - later)]
    assert sheet(next_turn(battle))["this_round"]["slip"] == 0


def test_a_spin_takes_this_round_and_the_next():
    battle = position(at(0), at(-10, speed="stopped"), terrain="heroic")
    fly(battle, "cruising", *faces(5, 28), 2, actions=1)
    assert (sheet(battle)["speed"], sheet(battle)["heading"]) == ("stopped", 120)
    declare(battle, "stopped", 1)
    assert "fires" in kinds(play(battle, "fire_0_enemy_0", *faces(5, 6), 2, 2, 5, 5))  # no dodge
    while battle.round < 3:
        assert battle.ship == "blue_0" or battle.decision == "initiative"
        battle.apply("speed_stopped" if battle.decision == "speed" else "pass")
    assert sheet(battle)["spinning"] == 0


def test_a_small_margin_spins_even_among_rocks():
    assert "spin" in kinds(fly(rocks(), "cruising", *faces(6, 25), 1))


@pytest.mark.parametrize(("margin", "dice"), [(11, 1), (15, 1), (16, 4), (20, 4), (21, 8)])
def test_minor_plain_and_major_collisions(margin, dice):
    battle = rocks()
    events = fly(battle, "cruising", *faces(6, 35 - margin), *harmless(dice))
    assert pools(events)[1:] == [("collision", dice), ("hull", 15)]
    assert (sheet(battle)["x"], sheet(battle)["speed"]) == (3, "stopped")


@pytest.mark.parametrize(
    ("speed", "number", "dice"),
    [("cautious", 25, 2), ("cruising", 35, 4), ("high", 45, 6), ("all_out", 55, 10)],
)
def test_collision_dice_by_speed(speed, number, dice):
    events = fly(rocks(speed=speed), speed, *faces(6, min(number - 16, 35)), *harmless(dice))
    assert pools(events)[1] == ("collision", dice)


def test_a_collision_of_no_dice_does_no_harm():
    assert kinds(fly(rocks(), "cautious", *faces(6, 14)))[-2:] == ["hits_obstacle", "unharmed"]


def test_a_collision_goes_on_the_damage_chart_without_shields():
    battle = rocks(ship(shields="2D"))
    events = fly(battle, "cruising", *faces(6, 19), *faces(4, 23), *faces(3, 7))
    assert told(events, "damaged") == {"margin": 16, "condition": "destroyed"}
    assert (battle.winner, battle.ending) == ("blue", "crashed")


def test_obstacles_have_a_scale_and_may_be_light():
    def rolls(battle, dice, hull):
        return pools(fly(battle, "cruising", *faces(6, 19), *[2] * dice, *[5] * hull))[1:]

    assert rolls(rocks(scale="capital"), 10, 15) == [("collision", 10), ("hull", 15)]
    assert rolls(rocks(ship(scale="capital")), 4, 9) == [("collision", 4), ("hull", 9)]
    assert rolls(rocks(lightness=2), 2, 15) == [("collision", 2), ("hull", 15)]


@pytest.mark.parametrize(
    ("heading", "speed", "angle", "dice"),
    [
        (180, "cruising", "head_on", 7),
        (90, "cruising", "t_bone", 4),
        (30, "cruising", "glancing", 1),
        (180, "stopped", "t_bone", 4),
    ],
)
def test_hitting_a_ship_by_angle(heading, speed, angle, dice):
    other = at(5, 1, STURDY, heading=heading, speed=speed)
    battle = position(at(0, 0, STURDY), other, terrain="heroic")
    events = fly(battle, "cruising", *faces(6, 19), *harmless(dice) * 2)
    assert told(events, "collides") == {"angle": angle}
    assert pools(events)[1::2] == [("collision", dice)] * 2


def test_a_ship_off_the_run_is_nothing_to_hit():
    assert "spin" in kinds(fly(position(blue=at(5, 2), terrain="heroic"), "cruising", *[3] * 7))


def test_a_flimsy_ship_does_less_damage():
    battle = position(at(0, 0, STURDY), at(5, 0, ship(hull="1D"), heading=90), terrain="heroic")
    events = fly(battle, "cruising", *faces(6, 19), *faces(4, 5), 6, 5, *harmless(3))
    assert [pool for pool in pools(events) if pool[0] == "collision"] == [
        ("collision", 4),
        ("collision", 3),
    ]


def ramming(target=STURDY, **terms):
    return declare(
        witnessed(at(0, 0, STURDY), at(6, 0, target, heading=90), **terms), "cruising", 1
    )


def test_a_ram_is_a_second_action_within_reach():
    assert "ram_enemy_0" in legal(ramming())
    assert "ram_enemy_0" not in legal(declare(position(blue=at(6)), "cruising"))
    assert "ram_enemy_0" not in legal(declare(position(blue=at(9)), "cruising", 1))


@pytest.mark.parametrize(
    ("total", "outcome"), [(17, "slight_slip"), (18, "ram_misses"), (27, "ram_misses")]
)
def test_a_ram_that_falls_short(total, outcome):
    events = unopposed(ramming(terrain="difficult"), "ram_enemy_0", *faces(5, total))
    assert outcome in kinds(events)


def test_a_ram_on_a_move_that_needs_no_roll_can_only_miss():
    events = unopposed(ramming(), "ram_enemy_0", *faces(5, 6))
    assert kinds(events) == ["attempts", "ram_misses", "flies"]


def test_the_rammer_takes_three_dice_fewer():
    events = unopposed(ramming(), "ram_enemy_0", *faces(5, 18), *harmless(4), *harmless(1))
    struck = [(e.ship, len(e.dice)) for e in events if e.values.get("purpose") == "collision"]
    assert struck == [("blue_0", 4), ("red_0", 1)]


def test_each_ship_in_a_ram_meets_the_others_scale():
    dice = [*faces(5, 18), *[2] * 4, *[5] * 9, *harmless(7)]
    events = unopposed(ramming(ship(scale="capital")), "ram_enemy_0", *dice)
    assert pools(events)[1:] == [("collision", 4), ("hull", 9), ("collision", 7), ("hull", 15)]


def test_a_ram_must_also_reach_the_dodge():
    battle = ramming()
    battle.apply("ram_enemy_0")
    assert told(play(battle, "dodge", *faces(6, 25), *faces(5, 24)), "ram_misses") == {
        "difficulty": 25
    }
