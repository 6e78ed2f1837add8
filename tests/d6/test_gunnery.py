"""Ranges, arcs, scale, missiles, batteries, dodges and shields."""

import pytest

from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    idle_until,
    lined_up,
    position,
    sheet,
    ship,
    told,
    unopposed,
)
from tests.support import kinds, legal, play, pools

MISS, HIT, WEAK = faces(5, 6), faces(5, 29), faces(5, 6)
FIRE = "fire_0_enemy_0"
SHIELDED = ship(shields="2D", crew=2)  # with a second person to work the shields
MISSILE = gun(kind="missile", ranges=[0, 1, 3, 7], ammunition=2)


def shot(battle, action=FIRE):
    """The events of an unopposed shot, with every die a 2."""
    trial = battle.copy()
    trial.apply(action)
    while trial.decision in ("dodge", "shields"):
        battle.apply(action)
        action, trial = "pass", battle.copy()
        trial.apply(action)
    battle.apply(action, dice=[2] * 60 + [3, 4, 5] * 20)
    return battle.events(latest=True)


def under_fire(target, shooter=None, **terms):
    battle = lined_up(target, shooter, **terms)
    battle.apply(FIRE)
    return battle


@pytest.mark.parametrize(
    ("units", "number"), [(2, 3), (3, 8), (15, 8), (16, 13), (35, 13), (36, 18), (75, 18)]
)
def test_range_bands(units, number):
    battle = lined_up(at(units), ship(gun(ranges=[3, 15, 35, 75])))
    assert told(shot(battle), "fires")["difficulty"] == number


def test_no_shot_beyond_long_range():
    assert FIRE in legal(lined_up(at(25.4)))
    assert FIRE not in legal(lined_up(at(25.6)))


@pytest.mark.parametrize(("total", "hits"), [(12, False), (13, True)])
def test_a_tie_hits(total, hits):
    damage = [*WEAK, *faces(3, 17)] * hits
    assert ("miss" not in kinds(fire(lined_up(at(10)), *faces(5, total), *damage))) == hits


@pytest.mark.parametrize(
    ("x", "y", "arc"),
    [(5, 0, "front"), (5, 5, "front"), (4, 5, "right"), (0, -5, "left"), (-5, 5, "back")],
)
def test_arcs(x, y, arc):
    mounts = ("front", "right", "back", "left", "turret")
    bearing = {m for m in mounts if FIRE in legal(lined_up(at(x, y), ship(gun(guns={m: 1}))))}
    assert bearing == {arc, "turret"}


def test_a_fighter_against_a_capital_ship():
    events = fire(lined_up(at(10, 0, ship(scale="capital"))), *[2] * 11, *WEAK, *[2] * 9)
    assert pools(events) == [("gunnery", 5 + 6), ("damage", 5), ("hull", 3 + 6)]


def test_a_capital_gun_against_a_fighter():
    battle = under_fire(at(10), ship(scale="capital"))
    events = play(battle, "dodge", *faces(6, 10), *[1] * 6, *faces(5, 16), *[3] * 11, *[2] * 3)
    assert told(events, "fires")["difficulty"] == 10 + 6
    assert pools(events)[2:] == [("gunnery", 5), ("damage", 5 + 6), ("hull", 3)]


def test_the_weapons_scale_counts_and_the_bonus_needs_a_dodge():
    frigate = ship(gun(), gun(scale="starfighter"), scale="capital")
    assert told(shot(lined_up(at(10), frigate)), "fires")["difficulty"] == 13
    battle = lined_up(at(10), frigate, shots=2)
    battle.apply(FIRE)
    play(battle, "dodge", *faces(6, 10), *[6] * 6, *[2] * 4)
    while battle.ship != "red_0":
        battle.apply(battle.legal_actions()[0])
    events = fire(battle, *[4] * 4, *WEAK, *faces(3, 17), 5, 5, 2, 2, weapon=1)
    assert told(events, "fires")["difficulty"] == 10


@pytest.mark.parametrize(
    ("covered", "added"), [(2, 0), (3, 5), (4, 10), (5, 15), (6, 20), (16, 20)]
)
def test_missiles_against_speed(covered, added):
    battle = lined_up(at(3, covered=covered), ship(MISSILE))
    assert told(shot(battle), "fires")["difficulty"] == 13 + added


def test_the_speed_modifier_adds_to_a_dodge():
    battle = under_fire(at(3, covered=4), ship(MISSILE))
    assert told(play(battle, "dodge", *faces(6, 20), *MISS), "fires")["difficulty"] == 30


def test_missiles_run_out():
    one = ship(MISSILE | {"ammunition": 1}, gun())
    battle = lined_up(at(3, speed="stopped"), one, shots=2)
    shot(battle)
    while battle.ship != "red_0":
        battle.apply(battle.legal_actions()[0])
    assert legal(battle) == {"pass", "fire_1_enemy_0"}


def test_a_launch_drops_the_particle_shields_for_the_round():
    battle = position(at(0, 0, ship(MISSILE), speed="stopped"), at(3, heading=180))
    fire(declare(battle, "stopped", 1), *MISS)
    declare(battle, "cautious", 1)
    assert pools(fire(battle, *HIT, *WEAK, 6, 5))[2] == ("hull", 2)  # one die, thrown twice
    assert not sheet(idle_until(battle, 2))["this_round"]["particle_shields_down"]


def gunners(blue, **mounts):
    battle = position(at(0, 0, ship(gun(own_gunners=True, guns=mounts)), speed="stopped"), blue)
    declare(battle, "stopped").apply("declare_1")
    return battle


def test_every_crewed_gun_that_bears_rolls():
    events = fire(gunners(at(10), front=2, left=4, turret=1), *MISS * 3)
    assert pools(events) == [("gunnery", 5)] * 3


def test_a_battery_can_split_its_fire():
    battle = gunners([at(10), at(12, 3)], front=5)
    battle.apply(FIRE)
    assert legal(battle) == {"pass", "one_gun", "half_guns"}
    unopposed(battle, "half_guns", *MISS * 2)
    battle.apply("fire_0_enemy_1")
    assert pools(unopposed(battle, "pass", *MISS * 3)) == [("gunnery", 5)] * 3


def test_a_pilot_fires_one_gun_an_action():
    assert pools(fire(lined_up(at(10), ship(gun(guns={"front": 3}))), *MISS)) == [("gunnery", 5)]


@pytest.mark.parametrize(("dodge", "total", "number"), [("dodge", 7, 7), ("full_dodge", 7, 25)])
def test_a_dodge_replaces_the_difficulty_and_a_full_one_adds(dodge, total, number):
    events = play(under_fire(at(20)), dodge, *faces(6, total), *MISS)
    assert pools(events) == [("dodge", 6), ("gunnery", 5)]
    assert told(events, "fires")["difficulty"] == number


def test_one_dodge_stands_for_the_round():
    battle = position([at(0, speed="stopped"), at(0, 9, speed="stopped")], at(20))
    declare(battle, "stopped", 1).apply(FIRE)
    play(battle, "dodge", *faces(6, 27), *MISS)
    declare(battle, "stopped", 1)
    assert told(play(battle, FIRE, *MISS), "fires")["difficulty"] == 27
    assert sheet(idle_until(battle, 2), "blue_0")["this_round"]["dodge"] == "none"


def test_a_full_dodge_is_the_pilots_whole_round():
    battle = position(at(0, speed="cruising"), at(20))
    play(battle, "full_dodge", *faces(6, 20))
    assert (battle.ship, sheet(battle)["x"], sheet(battle)["speed"]) == ("blue_0", 2, "cautious")
    assert "full_dodge" not in legal(under_fire(at(20, this_round={"actions": [1]})))


def test_no_full_dodge_where_coasting_needs_a_roll():
    assert "full_dodge" not in legal(position(terrain="difficult"))
    assert "full_dodge" not in legal(position(at(0, speed="all_out")))


@pytest.mark.parametrize(
    ("payment", "dice", "unused"), [("give_up_action", 5, []), ("pass", 4, [1])]
)
def test_a_reaction_replaces_an_action_or_adds_one(payment, dice, unused):
    battle = position(blue=at(28, heading=180))
    fly(battle, "cruising", actions=1)
    declare(battle, "cautious", 1).apply(FIRE)
    battle.apply("dodge")
    assert pools(play(battle, payment, *[5] * dice, *MISS))[0] == ("dodge", dice)
    assert sheet(battle)["this_round"]["unused"] == unused


def test_an_early_reaction_costs_later_rolls_a_die():
    battle = position(at(0, speed="stopped"), at(20))
    declare(battle, "stopped", 1).apply(FIRE)
    play(battle, "dodge", *faces(6, 30), *MISS)
    assert pools(fly(battle, "high", *faces(5, 20), 5, 5, 2, 2))[0] == ("piloting", 5)


def shields_asked(figures=SHIELDED, shooter=None, **state):
    battle = under_fire(at(10, 0, figures, heading=180, **state), shooter)
    battle.apply("pass")
    return battle


@pytest.mark.parametrize(
    ("cover", "number", "pips"),
    [
        ("threat", 8, [6, 0, 0, 0]),
        ("opposite", 13, [3, 0, 3, 0]),
        ("but_anticlockwise", 18, [2, 2, 2, 0]),
        ("all", 25, [3, 1, 1, 1]),
    ],
)
def test_shields_by_arcs_covered(cover, number, pips):
    skilled = SHIELDED | {"skills": {"shields": "5D"}}
    failed, raised = shields_asked(skilled), shields_asked(skilled)
    events = play(failed, f"shields_{cover}", *faces(5, number - 1), *MISS)
    assert told(events, "shields_fail") == {"difficulty": number}
    assert not any(sheet(failed, "blue_0")["this_round"]["cover"].values())
    events = play(raised, f"shields_{cover}", *faces(5, number), *MISS)
    assert list(sheet(raised, "blue_0")["this_round"]["cover"].values()) == pips
    assert told(events, "fires")["difficulty"] == 13


def test_only_the_shields_on_the_arc_hit_count():
    def hull_dice(heading):
        cover = {"shields_tried": True, "cover": {"front": 3, "back": 0, "left": 3}}
        battle = lined_up(at(2, 0, SHIELDED, heading=heading, this_round=cover))
        return dict(pools(shot(battle)))["hull"]

    assert [hull_dice(heading) for heading in (180, 0, 270, 90)] == [4, 3, 4, 3]


@pytest.mark.parametrize("loss", ["shields_lost", "ionized"])
def test_shields_lost_once_they_are_set_thin_every_arc(loss):
    """4D over two arcs, less 2D, leaves 2D between them."""
    cover = {"shields_tried": True, "cover": {"front": 6, "back": 6}}
    target = at(2, 0, ship(shields="4D"), this_round=cover, **{loss: 2})
    assert dict(pools(shot(lined_up(target))))["hull"] == 3 + 1


def test_shields_get_one_try_a_round():
    battle = position([at(0, speed="stopped"), at(0, 9, speed="stopped")], at(20, 0, SHIELDED))
    declare(battle, "stopped", 1).apply(FIRE)
    play(battle, "dodge", *faces(6, 27))
    assert "shields_fail" in kinds(play(battle, "shields_threat", *faces(4, 7), *MISS))
    assert "fires" in kinds(play(declare(battle, "stopped", 1), FIRE, *MISS))


def test_shields_last_a_round():
    battle = shields_asked()
    play(battle, "shields_threat", *faces(4, 20), *MISS)
    assert not any(sheet(idle_until(battle, 2), "blue_0")["this_round"]["cover"].values())


def test_a_lone_pilot_pays_for_shields_and_dodge_alike():
    def shield_dice(figures):
        battle = under_fire(at(10, 0, figures))
        play(battle, "dodge", *faces(6, 30))
        battle.apply("shields_threat", dice=[3] * 9)
        return pools(battle.events(latest=True))[0][1]

    assert (shield_dice(ship(shields="2D")), shield_dice(SHIELDED)) == (3, 4)


def test_a_skeleton_crew_sets_shields_worse():
    thin = ship(shields="2D", crew=9, aboard=2, skeleton={"minimum": 2, "penalty": 5})
    events = play(shields_asked(thin), "shields_threat", *faces(4, 12), *MISS)
    assert told(events, "shields_fail") == {"difficulty": 13}


@pytest.mark.parametrize(("kind", "asked"), [("missile", True), ("ion", False), ("tractor", False)])
def test_what_shields_are_raised_against(kind, asked):
    assert (shields_asked(shooter=ship(gun(kind=kind))).decision == "shields") == asked
