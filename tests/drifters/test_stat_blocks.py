"""Stat blocks, and the same notation in ship files. The ships are ours, or the chapter's."""

import random
from pathlib import Path

import numpy as np
import pytest

import starfray
from starfray import Battle, StarfrayError
from tests.drifters.bridge import gun, ship

DRIFTERS = starfray.ruleset("drifters")
ESCORT = Path(__file__).parents[2] / "configs" / "ships" / "drifters_escort.txt"
FIGURES = "Plain\nScale: 4\nSpeed: 3\nHull Points: 18\nSystem Points: 11\nPower Capacity: 9\n"
NEXT_LINE = 7


def read(given):
    return DRIFTERS.ship(given).model_dump(mode="json")


def having(lines):
    return read(FIGURES + lines)


def part_of(table, wanted):
    return {key: table[key] for key in wanted}


def posts(figures):
    return [person["post"] for person in figures["crew"]]


def notes(given):
    return DRIFTERS.ship_with_notes(given)[1]


def test_the_example_block_has_the_figures_that_it_prints():
    escort = read(ESCORT)
    printed = {
        **{"name": "Halcyon", "scale": 5, "speed": 4, "handling": -1, "armor": 3, "power": 14},
        **{"deflection": 2, "aft_deflection": 1, "hull_points": 30, "system_points": 18},
        **{"dissipation": 4, "heat_threshold": 13, "minimum_crew": 4},
        "kinetic_screen": {"reduction": 2, "banes": 0, "power": 2},
        "ecm": {"kind": "signal_scrambler", "banes": 2, "power": 1},
        "point_defense_suite": {"mastery": 0, "ability": 3, "rating": 2},
        "fittings": ["ram_protected", "automatic_repair"],
    }
    assert part_of(escort, printed) == printed
    keys = "name", "arc", "guns", "linked", "damage", "system_damage", "power"
    assert [[mount[key] for key in keys] for mount in escort["mounts"]] == [
        ["Arc Lance", "fixed_forward", 1, None, 3, 3, 3],
        ["Mass Gun", "dorsal", 2, 2, 5, 0, 1],
        [None, "turret", 1, None, 3, 0, 1],
    ]
    assert posts(escort) == [
        *("helm", "mount_0", "captain", "engineering", "mount_1", "mount_2", "sensors", "medical")
    ]


def test_the_chapters_own_sentences_are_a_block():
    drift = read(
        "The Ember Drift, a Model 20 light freighter (Speed 3, Handling +0, Armor 1, Deflection"
        " 0 / 0, Hull Points 18, Heat Dissipation 2, Heat Threshold 10, Basic Automation)\n"
        "It carries one Fixed Forward autocannon (4 Hull, Short\u2013Medium,"
        " Crit 4, Pierce 1, 1 Heat)\n"
        "Crew: Senna Vael (Agility 4, Pilot 2), Yessica Morn (Agility 4, Gunnery 2,"
        " the Fire Control talent), Davan Kel (Intellect 4, Craft 2, engineer's kit),"
        " Rhi (Intellect 4, untrained in Electronics), Corin Ash (captain)"
    )
    roster = read("ember_drift")
    same = "name", "scale", "speed", "armor", "hull_points", "system_points", "mounts"
    assert part_of(drift, same) == part_of(roster, same)
    assert posts(drift) == posts(roster)
    assert [person["talents"] for person in drift["crew"][1:3]] == [
        ["fire_control"],
        ["engineers_kit"],
    ]


LANCE = {"name": "Lance", "arc": "aft", "damage": 5, "system_damage": 2, "crit": 3, "pierce": 1}
LANCE |= {"min_range": "medium", "max_range": "long", "power": 2, "tags": ["accurate"]}


@pytest.mark.parametrize(
    "lines",
    [
        "Weapon: Aft Lance (5 Hull + 2 System, Medium-Long, Crit 3, Pierce 1, Power 2, Accurate)",
        "Lance (Aft): 5 Hull, 2 System, Medium to Long, Crit 3, Pierce 1, 2 Power, Accurate",
        "Weapons:\n\u2022 Lance \u2014 Aft; Hull Damage 5; System Damage 2;"
        " Range Medium \u2013 Long; Crit\n3; Pierce 1; Power Load 2; Accurate",
        "Weapon 1: Lance\nArc: Aft\nDamage: 5 Hull / 2 System\nRange: Medium-Long\nCrit: 3\n"
        "Power: 2\nTags: Pierce 1, Accurate",
        "Armament: Lance | Aft | 5 Hull and 2 System | Medium-Long | Crit 3 | Pierce 1 | Power 2"
        " | Accurate",
        "| Weapon | Arc | Damage | Range | Crit | Power | Tags |\n|---|---|---|---|---|---|---|\n"
        "| Lance | Aft | 5 Hull, 2 System | Medium-Long | 3 | 2 | Pierce 1, Accurate |",
    ],
)
def test_a_weapon_in_any_layout(lines):
    (weapon,) = having(lines)["mounts"]
    assert part_of(weapon, LANCE) == LANCE


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("railgun (6 Hull, Long)", {"damage": 6, "min_range": "engaged", "pierce": 0}),
        ("railgun (6 Hull)", {"damage": 6, "min_range": "medium", "pierce": 1}),
        ("three dorsal railguns", {"guns": 3, "arc": "dorsal", "name": None}),
        ("railgun battery (5 Hull, Long, Linked 2)", {"guns": 3, "linked": 2}),
        (
            "20mm Cannon x4 (3 Hull, Short, Crit \u2014)",
            {"name": "20mm Cannon", "guns": 4, "crit": 0},
        ),
        ("Long Tom (Broadside, 5 Hull, Short)", {"max_range": "short", "arc": "broadside"}),
        ("Zapper (4 System, Short, Ion)", {"damage": 4, "system_damage": 0, "tags": ["ion"]}),
        ("Zapper (4 System, Short)", {"damage": 0, "system_damage": 4, "tags": []}),
        ("Zapper (4 Hull, Short, Ion)", {"damage": 4, "system_damage": 0, "tags": []}),
        ("Heavy Laser (4 Hull, Short)", {"type": "energy"}),
        (
            "Torpedo Tube (9 Hull, Long, Interceptable, Limited Ammo 4, Salvo 6, Slow-Firing 2)",
            {
                "type": "ordnance",
                "interceptable": "torpedo",
                "ammo": 4,
                "salvo": 6,
                "slow_firing": 2,
            },
        ),
    ],
)
def test_what_a_weapons_line_makes_plain(line, wanted):
    for figures in (having(f"Weapons: {line}"), read(ship(line))):
        assert part_of(figures["mounts"][0], wanted) == wanted


def test_weapons_on_one_line_are_told_apart():
    line = "Weapons: Lance, 5 Hull, Long, Burn 2; Point Defense Laser (2 Hull, Short) and flak gun"
    assert [mount["damage"] for mount in having(line)["mounts"]] == [5, 2, 3]
    assert any("Burn 2" in sentence for sentence in notes(FIGURES + line).ignored)


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("Deflection: 2", {"deflection": 2, "aft_deflection": 2}),
        ("Deflection: Fore 2, Aft 1", {"deflection": 2, "aft_deflection": 1}),
        ("Deflection (Fore/Aft): 3/1/1/0", {"side_deflection": 1, "aft_deflection": 0}),
        ("Handling \u22122", {"handling": -2}),
        ("Kinetic Screen: 3", {"kinetic_screen": {"reduction": 3, "banes": 0, "power": 2}}),
        ("Screens: kinetic 1, heavy energy", {"kinetic_screen": "light", "energy_screen": "heavy"}),
        ("Screens:\nKinetic: DR 2, 1 Bane Die", {"kinetic_screen": "heavy"}),
        (
            "Defenses\nDeflector (DR 1 vs kinetic and energy)\nRam-Protected\nChaff",
            {"energy_screen": {"reduction": 1, "banes": 0, "power": 0}, "chaff": 1},
        ),
        ("ECM: 3 Bane Dice", {"ecm": {"kind": "basic", "banes": 3, "power": 1}}),
        ("Systems: Military Electronic Warfare Suite", {"ecm": "military_suite"}),
        ("Suite: 2M2A, Interception Rating 3", {"point_defense_suite": "heavy"}),
        ("Ram-Protected", {"fittings": ["ram_protected"], "ram": 0}),
        (
            "Ram-Protected: no\nECM: none\nTraits: no chaff",
            {"fittings": [], "ecm": "none", "chaff": 0},
        ),
        ("Weapons: Ram (10 Hull, Engaged)", {"ram": 10, "mounts": []}),
        ("Engine: Military\nDamage Control: 1", {"fittings": ["military_engine"]}),
        ("AI: Flight, Fire Control (2 channels)", {"ai_channels": 2, "fittings": []}),
        ("Notes: It was once fitted with a ram: no longer.", {"fittings": []}),
        ("Crew: 1,200\nMinimum Crew: 300", {"minimum_crew": 4}),
    ],
)
def test_defenses_and_traits(lines, wanted):
    assert part_of(having(lines), wanted) == wanted


@pytest.mark.parametrize(
    ("lines", "seated"),
    [
        ("", ["helm", "mount_0", "engineering", "mount_1", "sensors"]),
        ("Crew: 2-3", ["helm", "mount_0", "engineering"]),
        ("Crew: 1 pilot, 2 gunners, marine x2", ["helm", "mount_0", "mount_1", None, None]),
        ("Gunner (flak gun): Tam\nCrew: 3, plus 6 passengers", ["mount_1", "helm", "mount_0"]),
        ("Stations:\nHelm - Ines\nPilot - Odo\nAsha (Craft 3)", ["helm", None, "engineering"]),
    ],
)
def test_the_crew_take_their_seats(lines, seated):
    assert posts(having(f"Weapons: autocannon, flak gun\n{lines}")) == seated


def test_one_set_of_skills_serves_a_whole_crew():
    crew = having("Weapons: autocannon\nCrew: 3 veterans\nGunnery: 5\nHelm: Ines (Pilot 1)")["crew"]
    assert [(one["pilot"], one["gunnery"], one["craft"]) for one in crew] == [
        *((1, 0, 0), (0, 5, 0), (0, 5, 3))
    ]


def test_bays_hold_the_rosters_craft():
    bays = having("Bays: 2 internal bays (2 Sandflies each), 1 external cradle (shuttle)")["bays"]
    assert [(bay["kind"], [craft["name"] for craft in bay["craft"]]) for bay in bays] == [
        *[("bay", ["Sandfly"] * 2)] * 2,
        ("cradle", ["Limpet"]),
    ]


def test_all_that_is_left_out_is_said():
    bare = "Plain\nSpeed: 3\nHull Points: 22\nWeapon: Lance (5 Hull, Long)\nCargo: 40 tons"
    said = " ".join(notes(bare).assumed)
    for words in (
        *("Scale is 4", "13 System Points", "Power Capacity", "Armor 0", "Heat Threshold 10"),
        *("no Crit", "no Heat", "no arc", "counts as energy", "no crew"),
    ):
        assert words in said
    assert notes(bare).ignored == ['Line 5 ("Cargo: 40 tons") does not bear on combat.']


def test_the_order_of_lines_changes_no_figure():
    for seed, roster in enumerate(DRIFTERS.roster.values()):
        name, _, *lines = roster.as_block().splitlines()
        random.Random(seed).shuffle(lines)
        lines = [line for line in lines if not line.startswith(("Gunner", "Bay"))]
        lists = {"summary", "mounts", "crew", "bays"}
        shuffled = DRIFTERS.ship("\n".join([name, *lines]))
        assert shuffled.model_dump(exclude=lists) == roster.model_dump(exclude=lists)
        assert set(shuffled.mounts) == set(roster.mounts)


def test_a_ship_at_the_limits_reads_back_from_its_block():
    generator = np.random.default_rng(0)
    for _ in range(40):
        wild = DRIFTERS.ship_spec.invent(generator, wild=True)
        assert read(wild.as_block()) == wild.model_dump(mode="json")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Weapons: Plasma Lance", "gives no damage"),
        ("Weapons: Lance (5 Hull, Crit 3)", "gives no range"),
        ("Weapons: Lance (5 Hull, Long, Pierse 1)", "Did you mean 'pierce'"),
        ("Weapons: Lance (Damage 4/2, Long)", "cannot be read"),
        ("Weapons: Lance (5 Hull, Long, Limited Ammo)", "needs its figure"),
        ("Weapons: Lance (41 Hull, Long)", "40, which is the limit"),
        ("Weapons: " + "autocannon, " * 13, "at most 12 mounts"),
        ("Crew: 17 marines", "At most 16"),
        ("Gunner: Tam (mount 3)", "no such weapon"),
        ("Shields: 2", "Say what it stops"),
        ("Kinetic Screen: DR 13", "12, which is the limit"),
        ("Deflection: 2 / 1 / 0 / 0", "Port and Starboard"),
        ("Armr: 3", "is this its Armor"),
        ("Speed: 5", "line 3 gives this already"),
        ("Bays: 4", "at most 3 bays"),
        ("Carried Craft: 2 Wasps", "Name a craft of the roster"),
    ],
)
def test_what_is_open_or_past_a_limit_is_refused_by_its_line(line, reason):
    with pytest.raises(StarfrayError, match=rf"line {NEXT_LINE} .*{reason}"):
        having(line)


def test_a_block_needs_speed_and_hull_points():
    with pytest.raises(StarfrayError, match=r'no Speed\. Add a line such as "Speed: 3"'):
        read("Plain\nHull Points: 18")


def test_a_ship_file_takes_the_same_notation():
    lance = {"name": "Lance", "arc": "Aft", "damage": "5 Hull + 2 System", "range": "Medium-Long"}
    lance |= {"crit": "3", "Power Load": 2, "tags": "Pierce 1, Accurate"}
    figures = {"name": "Plain", "speed": 3, "Hull Points": 18, "handling": "+2", "weapons": [lance]}
    figures |= {"deflection": "2 / 1", "kinetic_screen": 3, "ecm": "Signal Scrambler"}
    figures |= {"traits": "Ram-Protected, chaff 2", "crew": ["Ines (pilot, Pilot 3)", "gunner"]}
    found = read(figures)
    assert part_of(found["mounts"][0], LANCE) == LANCE
    wanted = {"handling": 2, "aft_deflection": 1, "ecm": "signal_scrambler", "chaff": 2}
    assert part_of(found, wanted) == wanted
    assert (found["kinetic_screen"]["reduction"], posts(found)) == (3, ["helm", "mount_0"])


def based(**changes):
    return read({"base": "cm_440", **changes})


def test_a_base_takes_a_new_grade_or_skills_for_some_or_all_of_its_crew():
    def pools(figures):
        return figures["crew"][0]["pilot"], figures["crew"][1]["gunnery"]

    assert pools(based()) == (2, 2)
    assert pools(based(crew={"0": {"grade": "veteran"}})) == (3, 2)
    assert pools(based(crew={"grade": "green", "helm": {"pilot": 5}})) == (5, 1)
    assert pools(based(crew={"gunners": {"gunnery": 4}})) == (2, 4)
    assert pools(based(crew_skills="veteran, Pilot 4")) == (4, 3)


def test_a_base_takes_other_weapons_and_its_gunners_follow():
    refitted = based(weapons={"0": {"model": "autocannon"}})["mounts"][0]
    assert (refitted["damage"], refitted["guns"], refitted["max_range"]) == (4, 2, "medium")
    longer = based(weapons={"0": {"range": "Extreme", "name": "Long Tom"}})["mounts"][0]
    assert (longer["damage"], longer["min_range"], longer["max_range"]) == (5, "engaged", "extreme")
    assert posts(based(weapons=["autocannon"])) == [
        "helm",
        "mount_0",
        "captain",
        None,
        "engineering",
    ]
    assert based(traits="kinetic screen (DR 1), chaff 2")["kinetic_screen"] == "light"
    assert based(deflection="2 / 1")["aft_deflection"] == 1


def test_a_carried_craft_may_have_a_base():
    (bay,) = read(ship(bays=[{"craft": [{"base": "sandfly", "armor": 1}]}]))["bays"]
    assert (bay["craft"][0]["speed"], bay["craft"][0]["armor"]) == (6, 1)


def test_narration_uses_the_names_even_after_saving():
    crew = ["Ines (helm)", "Tam (gunner)", "Maren (captain)"]
    named = ship(gun(name="Bow Chaser"), crew=crew)
    battle = Battle.from_dict(Battle("drifters", red=[named], blue=[ship()], seed=0).to_dict())
    described = []
    while battle.round < 3:
        action = battle.scripted_action()
        described.append(battle.describe(action))
        battle.apply(action)
    assert "fires its Bow Chaser" in battle.narrate()
    assert "directs Tam." in battle.narrate()
    assert {event.values["weapon"] for event in battle.events() if event.kind == "fires"} == {"gun"}
    assert any("the Bow Chaser" in words for words in described)
