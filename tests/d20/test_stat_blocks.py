"""Stat blocks and the book's notation: what is read, what is inferred and what is refused."""

import re
from pathlib import Path

import numpy as np
import pytest

from starfray import Battle, d20
from starfray.errors import StarfrayError
from tests.d20.table import RULESET, at, gun, hull, position, shot

GUNBOAT = (Path(__file__).parents[2] / "configs" / "ships" / "d20_gunboat.txt").read_text("utf-8")
WARDEN = """\
WARDEN (PL 6)
A guard ship for the inner yards.

Type: Mediumweight\tSize: Colossal (\u20138 size)
Subtype: Warden\tTactical Speed: 3,500 ft. (7 sq.)
Defense: 7\tLength: 640 feet
Flat-footed Defense: 5\tWeight: 21,000 tons
Autopilot Defense: 7\tTargeting System Bonus: +3
Hardness: 30\tCrew: 1,090 (trained +4)
Hit Dice: 160d20 (3,200 hp)\tPassenger Capacity: 40
Initiative Modifier: +4\tCargo Capacity: 2,000 tons
Pilot\u2019s Class Bonus: +3\tGrapple Modifier: +16
Pilot\u2019s Dex Modifier: +2\tBase Purchase DC: 62
Gunner\u2019s Attack Bonus: +2\tRestriction: Military (+3)

Attack: Battery of 3 gauss guns \u20131 ranged (8d12/19\u201320) and 2 fire-linked nuclear
missiles \u20138 ranged (24d8/19\u201320)
Attack of Opportunity: Point-defense system +3 ranged (3d12\u00d710)

Standard PL 6 Design Specs:
Engines: Ion engine, thrusters
Armor: Vanadium
Defense Systems: 2 chaff launchers (6 chaff bundles each), 1 decoy drone launcher (3 drones),
improved autopilot system, improved damage control (4d10), magnetic field, point-defense system
Sensors: Class III sensors, targeting system
Communications: Laser transceiver
Weapons: 1 battery of 3 gauss guns (range incr. 4,000 ft.), 2 firelinked nuclear missile launchers
(12 missiles each), 1 minelayer (20 fusion mines with magnetic fields, and stealth screens;
5d10\u00d710 damage)
Grappling Systems: Grapplers, tractor beam emitter
"""
WARDEN_BY_PARTS = {
    "name": "Warden",
    "summary": "A guard ship for the inner yards.",
    "type": "mediumweight",
    "hit_dice": 160,
    "crew": 1090,
    "passengers": 40,
    "purchase_dc": 62,
    "engines": ["ion_engine", "thrusters"],
    "armor": "vanadium",
    "autopilot": "improved",
    "damage_control": "improved",
    "defenses": ["magnetic_field", "point_defense"],
    "chaff": 12,
    "decoys": 3,
    "sensor_class": 3,
    "grapplers": True,
    "tractor_beam": True,
    "weapons": [gun("gauss_gun", 3, "battery"), gun("nuclear_missile", 2, "linked", missiles=12)],
    "minelayer": {
        "warhead": "fusion",
        "mines": 20,
        "defenses": ["magnetic_field", "stealth_screen"],
    },
}


def brief(*lines):
    """A light ship with a trained crew, whose attack bonus is -3."""
    usual = {"Type": "Light", "Hit Dice": "40d20", "Hardness": "30", "Crew": "16 (trained +4)"}
    kept = [f"{k}: {v}" for k, v in usual.items() if not any(s.startswith(f"{k}:") for s in lines)]
    return "\n".join(["Hull", *kept, *lines])


def read(given):
    ship, notes = RULESET.ship_with_notes(given)
    return ship, " ".join(notes.assumed), " ".join(notes.ignored)


def weapons(*lines):
    return [
        mount.model_dump(mode="json", exclude_defaults=True)
        for mount in read(brief(*lines))[0].weapons
    ]


LAYOUTS = {
    "two columns": lambda text: text,
    "one column": lambda text: text.replace("\t", "\n"),
    "run together": lambda text: text.replace("\t", " "),
    "a Markdown table": lambda text: re.sub(r"(?m)^(.*)\t(.*)$", r"|\1 |\2|", text),
    "a cell for each value": lambda text: text.replace(": ", "\t"),
    "each value below its label": lambda text: text.replace("\t", "\n").replace(": ", ":\n"),
    "specs on one line": lambda text: re.sub(r"\n(?=Engines|Armor|Sensors|Comm)", " ", text),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_block_in_the_books_layout_is_the_ship_that_its_parts_give(layout):
    ship, assumed, ignored = read(LAYOUTS[layout](WARDEN))
    assert ship == RULESET.ship(WARDEN_BY_PARTS)
    assert assumed == ""
    assert all(words in ignored for words in ("21,000 tons", "2,000 tons", "Laser transceiver"))


def test_the_example_block_has_the_figures_that_it_prints():
    ship, assumed, ignored = read(GUNBOAT)
    assert (ship.name, ship.subtype, ship.miss_chance) == ("Marlin-class Gunboat", "Gunboat", 10)
    figures = ship.all_figures()
    printed = {"defense": 12, "flat_footed_defense": 7, "hardness": 35, "initiative": 7, "speed": 8}
    assert {key: figures[key] for key in printed} == printed
    coilgun = ship.weapons[0]
    assert (coilgun.damage, coilgun.threat, coilgun.range_increment) == ("14d12", 19, 14)
    assert "projectile" in assumed and "Laminated cerametal" in ignored
    assert shot(position(at(5, 10, ship), at(7, 10, ship))) == (1, 12)
    assert RULESET.ship(ship.as_block()) == ship


def test_a_printed_figure_governs_and_its_parts_are_quoted():
    ship, assumed, _ = read(WARDEN.replace("Initiative Modifier: +4", "Initiative Modifier: +6"))
    assert ship.initiative == 6
    assert "initiative is 6 as stated, where its parts give 4" in assumed


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1 laser", [{"weapon": "laser"}]),
        ("1 laser, heavy (range incr. 4,000 ft.)", [{"weapon": "heavy_laser"}]),
        ("2 CHE missile launchers (8 missiles each)", [gun("che_missile", 2, "unlinked")]),
        ("two fire-linked rail guns", [gun("rail_cannon", 2, "fire_linked")]),
        ("4 variable fire-linked masers", [gun("maser_cannon", 4, "variable_link")]),
        ("lasers x3 (fire-linked)", [gun("laser", 3, "fire_linked")]),
        ("2 batteries of 3 heavy lasers", [gun("heavy_laser", 3, "battery")] * 2),
        (
            "2 batteries of 2 plasma missile launchers (4 launchers total, 16 missiles each)",
            [gun("plasma_missile", 2, "battery", missiles=16)] * 2,
        ),
        (
            "1 plasma missile launcher (8 missiles; range incr. 5,000 ft.)",
            [{"weapon": "plasma_missile"}],
        ),
        ("1 laser (range incr. 4,500 ft.)", [{"weapon": "laser", "range_increment": 9}]),
        ("1 laser (range increment 900 m)", [{"weapon": "laser"}]),
        ("2 fire-linked quantum cannons (24d8 damage)", [gun("quantum_cannon", 2, "fire_linked")]),
        ("1 gauss gun (automatic)", [{"weapon": "gauss_gun", "refit": "automatic"}]),
        ("1 needle driver (automatic)", [{"weapon": "needle_driver"}]),
        ('1 laser "Old Faithful"', [{"weapon": "laser", "name": "Old Faithful"}]),
        ("\n1 laser\n1 gauss gun", [{"weapon": "laser"}, {"weapon": "gauss_gun"}]),
        ("None", []),
    ],
)
def test_the_weapons_line(line, expected):
    assert weapons(f"Weapons: {line}") == expected


def test_the_attack_line_gives_a_weapon_its_own_figures():
    found = weapons(
        "Attack: laser -1 ranged (7d8/18-20) and 2 fire-linked rail cannons -7 ranged (10d12)",
        "Weapons: 1 laser, 2 fire-linked rail cannons",
    )
    assert found == [
        {"weapon": "laser", "attack": -1, "damage": "7d8", "threat": 18},
        gun("rail_cannon", 2, "fire_linked", attack=-2, damage="10d12"),
    ]


def test_weapons_that_the_table_lacks_are_inferred_from_their_names():
    found = weapons(
        "Attack: 2 fire-linked disruptors -3 ranged (14d8) and photon torpedo -8 ranged"
        " (20d8/19-20) and flak gun -8 ranged (3d6x10)",
        "Weapons: 2 fire-linked disruptor banks (range incr. 5,000 ft.),"
        " 2 photon torpedo tubes (40 torpedoes each)",
    )
    keys = ("name", "damage", "shot", "damage_type", "range_increment", "missiles")
    assert [tuple(map(mount.get, keys)) for mount in found] == [
        ("disruptor bank", "14d8", "beam", "energy", 10, None),
        ("photon torpedo", "20d8", "missile", "energy", None, 40),
        ("flak gun", "3d6x10", "projectile", "ballistic", 6, None),
    ]


def test_an_attack_line_that_miscounts_gives_way_to_the_list_of_weapons():
    block = WARDEN.replace("Battery of 3 gauss guns \u20131", "Battery of 2 gauss guns \u20132")
    ship, _, ignored = read(block)
    assert ship == RULESET.ship(WARDEN_BY_PARTS) and "Battery of 2 gauss guns" in ignored


def test_a_link_that_is_also_fired_apart_is_variable():
    attack = "Attack: 2 fire-linked lasers -3 ranged (9d8); or 2 unlinked lasers -3 ranged (6d8)"
    assert weapons(attack, "Weapons: 2 fire-linked lasers") == [gun("laser", 2, "variable_link")]


def test_an_attack_line_without_the_penalty_for_later_weapons_gives_no_bonus():
    ship, assumed, _ = read(brief("Attack: laser -3 ranged (6d8), gauss gun -3 ranged (8d12)"))
    assert [mount.attack for mount in ship.weapons] == [None, None] and "-5" in assumed


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            ["Hardness: 20 (ballistic) or 40 (other forms)"],
            {"hardness": 40, "ballistic_hardness": 20},
        ),
        (["Hardness: 25 (45 against ballistic)"], {"hardness": 25, "ballistic_hardness": 45}),
        (["Hit Dice: 1,100d20 (21,500 hp)"], {"hit_points": 21_500}),
        (["Tactical Speed: 9 sq."], {"speed": 9}),
        (["Defense: 9 (-8 size, +3 class, +4 Dex)"], {"defense": 9}),
        (["Crew: 3 (+12)"], {"skill": 12, "pilot_dex": 6, "gunner_attack": 8}),
        (["Crew: 3 (expert +10)"], {"skill": 10, "pilot_dex": 4}),
        (["Gunner's Attack Bonus: +7/+2"], {"gunner_attack": 7, "second_shot": True}),
        (
            ["Gunner's Attack Bonus: \u2014", "Targeting System Bonus: \u2014"],
            {"targeting_bonus": 0},
        ),
        (["Sensors: Class I sensor array"], {"targeting_bonus": 0, "initiative": 2}),
        (
            ["Sensors: Class VII sensor array (+2 initiative), improved targeting system"],
            {"targeting_bonus": 5, "initiative": 4},
        ),
        (["Defense Systems: Damage control system (2d10)"], {"repair_dice": 2}),
        (["Defense Systems: self-sealing hull (repairs 6d10)"], {"repair_dice": 6}),
        (["Defense Systems: medium fortification (50% chance)"], {"fortification_chance": 50}),
        (
            ["Attack of Opportunity: Point-defense +6 ranged (3d12x10)"],
            {"point_defense_attack": 6, "point_defense_damage": 3},
        ),
        (["Type: Superheavy", "Length: 2,400 feet"], {"space": 5}),
        (["Type: Superheavy", "Fighting Space: 36 squares"], {"space": 6}),
        (["Type: Ultralight", "Length: 40 ft."], {"defense": 11, "grapple": 12}),
    ],
)
def test_figures_as_they_are_printed(lines, expected):
    figures = read(brief(*lines))[0].all_figures()
    assert {key: figures[key] for key in expected} == expected


def test_a_carriers_craft_come_from_its_description():
    prose = "Its decks can hold 24 assault fighters. It sends out 6 of them as a move action."
    ship, assumed, _ = read(WARDEN.replace("A guard ship for the inner yards.", prose))
    assert ship.bay.model_dump() == {"craft": "assault_fighter", "capacity": 24, "launch_rate": 6}
    assert "24 craft" in assumed
    assert "carries no craft" in read(WARDEN.replace("Subtype: Warden", "Subtype: Carrier"))[1]


def test_what_the_rules_lack_is_named_and_passed_over():
    ship, _, ignored = read(brief("Engines: Jump drive, ion engine", "Defense Systems: Sickbay"))
    assert ship.tactical_speed == 7 and "Jump drive" in ignored and "Sickbay" in ignored


def test_a_block_is_built_as_printed_though_a_rule_of_building_forbids_it():
    ship, assumed, _ = read(brief("Weapons: 1 battery of 3 lasers"))
    assert ship.nonstandard and "A battery needs a mediumweight" in assumed


def test_every_default_is_told():
    _, assumed, _ = read({"name": "Bare", "type": "ultralight", "hit_dice": 8, "hardness": 20})
    told = ("Colossal", "crew of one", "trained", "thrusters", "Class II", "targeting", "control")
    assert [words for words in told if words not in assumed] == []


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Weapons: 2 fire-linked disruptors", "give its damage"),
        ("Weapons: 1 lazer", "Did you mean 'laser'"),
        ("Weapons: 1 minelayer", "how many mines"),
        ("Weapons: 17 fire-linked lasers", "16, which is the limit"),
        ("Weapons: " + ", ".join(["1 laser"] * 7), "at most 6"),
        ("Weapons: 1 doom ray (101d8 damage)", "100 dice, which is the limit"),
        ("Attack: lasers, lots of them", "is not like"),
        ("Defense Systems: shields (400 hp)", "nothing that these figures could mean"),
        ("Hardness: 201", "200, which is the limit"),
        ("Hit Dice: 5,001d20", "5000, which is the limit"),
        ("Hit Dice: 40d10", "as in 40d20"),
        ("Tactical Speed: 3,500 ft. (6 sq.)", "disagree"),
        ("Crew: a few", "as in 16"),
    ],
)
def test_a_refusal_names_its_line(line, reason):
    block = brief(line)
    with pytest.raises(StarfrayError, match=rf"line {len(block.splitlines())} .*{reason}"):
        RULESET.ship(block)


def test_a_ship_file_takes_the_books_notation():
    printed = WARDEN_BY_PARTS | {
        "type": "Mediumweight",
        "hit_dice": "160d20",
        "crew": "1,090 (trained +4)",
        "tactical speed": "3,500 ft.",
        "Pilot's Dex Modifier": "+2",
        "damage_control": "4d10",
        "sensor_class": "III",
        "defenses": ["magnetic field", "point-defense system", "improved autopilot system"],
        "weapons": [
            gun("gauss guns", 3, "battery", attack="-1", damage="8d12/19-20", range="4,000 ft."),
            "2 fire-linked nuclear missile launchers (12 missiles each)",
        ],
    }
    assert RULESET.ship(printed) == RULESET.ship(WARDEN_BY_PARTS)
    with pytest.raises(StarfrayError, match="Unknown system 'sickbay'"):
        RULESET.ship(hull(defenses=["sickbay"]))


def test_derived_figures_follow_a_change_to_a_base():
    ace = RULESET.ship({"base": "corvette", "crew": "12 (ace)", "armor": "neutronite"})
    figures = ace.all_figures()
    assert [figures[key] for key in ("defense", "initiative", "hardness", "speed")] == [
        15,
        8,
        40,
        6,
    ]
    assert RULESET.ship({"base": "corvette", "pilot_dex": "+5"}).figure("defense") == 10
    assert RULESET.ship({"base": "frigate", "engines": "induction engine"}).tactical_speed == 8
    named = RULESET.ship({"base": "corvette", "weapons": {"0": {"name": "Long Toms"}}})
    assert [str(mount) for mount in named.weapons] == list(
        map(str, RULESET.roster["corvette"].weapons)
    )


def test_wild_ships_read_back_from_their_blocks():
    generator = np.random.default_rng(2)
    for _ in range(60):
        ship = d20.Ship.invent(generator, wild=True)
        again = RULESET.ship(ship.as_block())
        assert again.as_block() == ship.as_block() and again.weapons == ship.weapons


def test_narration_uses_the_names_of_weapons():
    ship = hull(weapons=[gun("laser", name="Old Faithful"), gun("ion lance", damage="9d8")])
    battle = position(at(5, 10, ship), at(7))
    battle = Battle.from_dict(battle.to_dict())
    assert battle.describe("fire_1") == "Fire the ion lance"
    for action in ("fire_0", "fire_1"):
        battle.apply(action, dice=[1])
    fired = [event for event in battle.events() if event.kind == "fires"]
    assert [event.values["weapon"] for event in fired] == ["laser", None]
    assert "its Old Faithful" in fired[0].text and "its ion lance" in fired[1].text
