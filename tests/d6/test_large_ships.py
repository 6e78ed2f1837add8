"""Ships out to the limits: many weapons, partial turrets, stations, and names."""

import numpy as np
import pytest

from starfray import Battle, d6
from tests.d6.cockpit import at, declare, faces, fire, gun, lined_up, position, ship, unopposed
from tests.support import legal, pools

MISS = faces(5, 6)
PLACES = {"front": (9, 0), "right": (0, 9), "back": (-9, 0), "left": (0, -9)}


def battery(blue, **mounts):
    battle = position(at(0, 0, ship(gun(own_gunners=True, guns=mounts)), speed="stopped"), blue)
    declare(battle, "stopped").apply("declare_2")
    return battle


@pytest.mark.parametrize("mount", ["front/left", "back/right", "left/right", "front/left/right"])
def test_a_partial_turret_bears_on_its_arcs_alone(mount):
    armed = ship(gun(guns={mount: 1}))
    bearing = {
        arc for arc, xy in PLACES.items() if "fire_0_enemy_0" in legal(lined_up(at(*xy), armed))
    }
    assert bearing == set(mount.split("/"))


def test_a_partial_turret_fires_once_an_action_and_before_a_full_one():
    battle = battery([at(9), at(0, 9)], front=1, front_left=2, turret=1)
    battle.apply("fire_0_enemy_0")
    unopposed(battle, "half_guns", *faces(4, 6) * 2)
    assert pools(fire(battle, *faces(4, 6), target=1)) == [("gunnery", 4)]
    assert legal(battle) == {"pass", "fire_0_enemy_0"}
    assert pools(fire(battle, *faces(4, 6))) == [("gunnery", 4)]


def test_hundreds_of_guns_in_an_arc_all_roll():
    assert len(pools(fire(battery(at(9), front=600, turret=400), *faces(4, 6) * 1000))) == 1000


def test_the_eighth_weapon_fires():
    battle = lined_up(at(9), ship(*[gun()] * 7, gun(fire_control="3D")))
    assert pools(fire(battle, *faces(7, 8), weapon=7)) == [("gunnery", 7)]


def test_a_station_neither_moves_nor_dodges():
    battle = position(at(0, speed="stopped"), at(9, 0, ship(space=0), heading=180))
    declare(battle, "stopped", 1).apply("fire_0_enemy_0", dice=MISS)
    assert (battle.ship, battle.decision) == ("blue_0", "declare")


def test_narration_uses_the_names_of_weapons_and_crew():
    named = ship(gun(name="Old Faithful"), crew_names={"pilot": "Tace"})
    battle = Battle.from_dict(position(at(0, 0, named, speed="stopped"), at(9)).to_dict())
    declare(battle, "stopped", 2)
    assert "Old Faithful" in battle.describe("fire_0_enemy_0")
    events = fire(battle, *faces(4, 6))
    assert "Trainer, Tace: actions" in battle.narrate()
    assert "fires its Old Faithful at" in battle.narrate()
    assert next(event for event in events if event.kind == "fires").values["kind"] == "laser"


def test_no_one_is_named_aboard_a_ship_that_is_yet_to_be_identified():
    named = at(0, 0, ship(crew_names={"pilot": "Tace"}), speed="stopped", contact="detected")
    battle = declare(
        position(named, at(9, contact="detected"), rules={"sensors": True}), "stopped", 2
    )
    assert "Pilot: actions" in battle.narrate("blue")


def test_wild_ships_reach_the_limits():
    generator = np.random.default_rng(0)
    ships = [d6.Ship.invent(generator, wild=True) for _ in range(60)]
    weapons = [weapon for each in ships for weapon in each.weapons]
    assert {0, 20} <= {each.space for each in ships}
    assert max(len(each.weapons) for each in ships) == 8
    assert max(count for weapon in weapons for _, count in weapon.guns) == 1000
    assert any(weapon.guns.front_left for weapon in weapons)
