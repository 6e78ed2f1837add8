"""Weapons and defenses with figures of their own, large ships, and assistance."""

import json
import lzma

import pytest

from scripts.make_samples import STORED
from starfray import Battle, StarfrayError
from starfray.drifters.vocabulary import GRID
from tests.drifters.bridge import (
    ENGAGED,
    PASSED,
    at,
    both,
    crew,
    duel,
    gun,
    idle,
    marks,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import legal

MISSILES = gun(salvo=4, interceptable="missile", crit=0)


def harm(battle):
    return both(battle, "hull_damage")[1], both(battle, "system_damage")[1]


@pytest.mark.parametrize(
    ("weapon", "dealt"),
    [
        # Against Armor 5 and a screen of 1, with two Successes beyond the first.
        ({"damage": 7, "system_damage": 3}, (3, 3)),
        ({"damage": 7, "system_damage": 3, "tags": ["ion"]}, (3, 1)),
        ({"damage": 7, "system_damage": 3, "tags": ["ion", "armor_bypass"]}, (9, 3)),
        ({"damage": 1, "system_damage": 3}, (0, 3)),
        ({"damage": 0, "system_damage": 3}, (0, 5)),
        ({"damage": 0, "system_damage": 3, "tags": ["ion"]}, (0, 3)),
    ],
)
def test_a_weapon_may_deal_hull_and_system_damage(weapon, dealt):
    battle = duel(ship(gun(**weapon)), ship(armor=5, kinetic_screen="light"))
    turn(battle, "fire", "2M1A v 2T = 3S")
    assert harm(battle) == dealt


def test_the_system_damage_of_a_hit_that_armor_stops_allows_a_critical_hit():
    battle = duel(ship(gun(damage=1, system_damage=1, crit=1)), ship(armor=5))
    turn(battle, "fire spend_critical_hit", "2M1A v 2T = 1S 1Bo", 1)
    assert sheet(battle, "blue_0")["critical_count"] == 1


def test_disable_aims_the_system_damage_of_any_weapon():
    battle = duel(ship(gun(system_damage=2, tags=["disable"])))
    turn(battle, "fire system_engine", PASSED)
    assert (harm(battle), marks(battle, "blue_0")) == ((4, 2), {"engine": 1})


@pytest.mark.parametrize(
    ("guns", "linked", "lost", "extra_hits"),
    [(1, 2, 0, 2), (5, 1, 0, 1), (2, 0, 0, 0), (5, 4, 1, 3), (2, 3, 1, 0)],
)
def test_a_stated_linked_rating_holds_until_guns_are_lost(guns, linked, lost, extra_hits):
    ace = {"post": "mount_0", "agility": 6, "gunnery": 6}
    figures = ship(gun(guns=guns, linked=linked, crit=0), crew=[ace])
    battle = position(at(0, figures, system_damage=lost, marks={"mount_0": lost}), at(2))
    turn(battle, "fire" + " spend_extra_hit" * extra_hits, "6M v 2T = 1S 10Bo")
    assert "spend_extra_hit" not in legal(battle)
    assert harm(battle) == (4 * (1 + extra_hits), 0)


def test_a_screen_with_figures_of_its_own():
    screen = {"reduction": 3, "banes": 2, "power": 0}
    battle = duel(blue=ship(kinetic_screen=screen, power=1))
    turn(battle, "fire", "2M1A v 2T 2-d = 2S")
    assert harm(battle) == (2, 0)
    turn(battle, "fire", PASSED)  # with nothing shut down for the shot's Power
    assert sheet(battle, "blue_0")["stance"]["screens_off"] == []


def test_ecm_with_figures_of_its_own():
    battle = duel(ship(gun(tags=["lock_on"])), ship(ecm={"banes": 3, "power": 0}))
    turn(battle, "fire", *["2M1A v 2T 3-d = 1S"] * 2)
    assert harm(battle) == (4, 0)
    assert "jam" in offered(battle, "sensors")


def test_a_suite_with_figures_of_its_own():
    suite = {"mastery": 1, "ability": 4, "rating": 2}
    battle = duel(ship(MISSILES), ship(point_defense_suite=suite))
    turn(battle, "fire use_suite", *[PASSED] * 4, "1M4A v 2T = 4S")
    assert harm(battle) == (8, 0)


@pytest.mark.parametrize(
    ("facing", "banes"), [("fore", 3), ("port", 2), ("starboard", 2), ("aft", 1)]
)
def test_the_sides_may_have_their_own_deflection(facing, banes):
    battle = position(at(0), at(2, ship(deflection="3 / 2 / 2 / 1"), facing))
    turn(battle, "fire", f"2M1A v 2T {banes}-d = 1S")
    assert harm(battle) == (4, 0)


def test_a_broadside_bears_to_either_side():
    figures = ship(gun(arc="broadside"))
    facings = "fore", "port", "starboard", "aft"
    bears = ["fire" in offered(position(at(0, figures, f), at(2)), "mount_0") for f in facings]
    assert bears == [False, True, True, False]


def test_a_ram_protected_ship_suffers_a_quarter():
    battle = duel(ship(speed=5, fittings=["Ram-Protected"]), gap=ENGAGED)
    turn(battle, "ram", "2M1A v 2P1T = 1S")
    assert both(battle, "hull_damage") == (2, 9)


def test_twelve_mounts_fire_in_order_and_each_can_be_marked():
    guns = [gun(damage=1, heat=0, name=f"Gun no. {n}") for n in range(12)]
    battle = duel(ship(*guns, power=12))
    events = turn(battle, "fire " * 12, *[PASSED] * 12)
    fired = [event.text for event in events if event.kind == "fires"]
    assert [text.split()[6] for text in fired] == [str(n) for n in range(12)]
    turn(battle, "target_system system_mount_11", "2M1A v 3T = 1S")
    assert (harm(battle), marks(battle)) == ((12, 0), {"mount_11": 1})


def test_large_ships_do_not_look_alike():
    def seen(**figures):
        return tuple(duel(ship(**figures)).observation())

    assert seen(hull_points=200) != seen(hull_points=300)
    assert seen(mounts=[gun(damage=39, salvo=8)]) != seen(mounts=[gun(damage=40, salvo=8)])


def test_a_position_cannot_raise_a_skill_past_its_limit():
    saved = duel().to_dict()
    saved["ships"]["red_0"]["design"]["crew"][0]["skills"]["pilot"] = 7
    with pytest.raises(StarfrayError, match="7 is not a rating from 0 to 6"):
        Battle.from_dict(saved)


def test_a_first_revision_order_to_repair_the_grid_still_does():
    stored = json.loads(lzma.decompress((STORED / "drifters" / "positions.json.xz").read_bytes()))
    repairs = [
        Battle.from_dict(saved).state.orders[place].system
        for saved in stored
        for place, order in enumerate(saved["orders"])
        if (order["order"], order["choice"]) == ("repair", 17)
    ]
    assert set(repairs) == {GRID}


@pytest.mark.parametrize(("boosted", "through"), [("system_grid", 2), ("system_mount_0", 3)])
def test_a_boost_serves_the_point_defense_that_the_engineer_names(boosted, through):
    battle = duel(ship(gun(point_defense=1), point_defense_suite="light"), ship(MISSILES))
    turn(battle, f"boost_point_defense {boosted} draw_from_engine", PASSED)
    turn(battle, "fire use_suite pass", *[PASSED] * 4, "3A v 2T = 3S")
    assert sheet(battle)["hull_damage"] == 4 * through


def test_someone_with_an_action_left_may_assist_a_check():
    battle = duel(ship(crew=["helm", "mount_0", "marine"]))
    turn(battle, "evade fire assist crew_1", PASSED, "2M1A 1+d v 2T 1-d = 1S")
    assert [spent["acted"] for spent in crew(battle, "this_round")] == [True] * 3


def test_assisting_takes_an_action_and_a_check_has_one_assistant():
    assert offered(duel(ship(crew=["helm", "mount_0"])), None, "evade fire") == set()
    crowded = duel(ship(crew=["mount_0", "marine", "marine"]))
    assert offered(crowded, None, "mount_0:fire") >= {"assist"}
    assert "assist" not in offered(crowded, None, "mount_0:fire assist")


def test_an_assistant_is_inside_the_boon_limit():
    battle = duel(ship(gun(tags=["accurate", "advanced"])))
    turn(battle, "fire assist", "2M1A 2+d v 2T = 1S")
    idle(battle)
    assert harm(battle) == (4, 0)
