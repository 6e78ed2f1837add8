"""Stat blocks and ship files in the books' notation. Every ship here is invented."""

import itertools
import re
from pathlib import Path

import pytest

import starfray
from starfray import StarfrayError, d6

D6 = starfray.ruleset("d6")
GUNSHIP = (Path(__file__).parents[2] / "configs" / "ships" / "d6_gunship.txt").read_text("utf-8")
HULL = "Maneuverability: 2D\nSpace: 8\nHull: 3D+1\nShields: 1D\n"
LASER = {"name": "Laser Cannon", "Fire Arc": "Front", "Space Range": "1-3/12/25", "Damage": "5D"}


def weapon_lines(**changes):
    lines = LASER | {label.replace("_", " "): words for label, words in changes.items()}
    given = (f"{label}: {words}" for label, words in lines.items() if words and label != "name")
    return "\n".join([lines["name"], *given, ""])


def block(*lines, weapons=None):
    arms = "".join([weapon_lines()] if weapons is None else weapons)
    return "\n".join(["Shrike", *lines, f"{HULL}Weapons:", arms])


def weapon(*lines, **changes):
    (found,) = D6.ship(block(*lines, weapons=[weapon_lines(**changes)])).weapons
    return found


def mounts(found):
    return {key: count for key, count in found.guns if count}


def notes(given):
    taken = D6.ship_with_notes(given)[1]
    return " ".join(taken.assumed), " ".join(taken.ignored)


def figures(ship):
    return ship.model_dump(exclude={"summary"})


def test_a_block_gives_every_figure_that_it_prints():
    crewed = {"own_gunners": True, "scale": None, "ammunition": None}
    assert D6.ship(GUNSHIP) == d6.Ship(
        name="Halberd gunship",
        summary="A convoy escort whose side turrets can all be brought to bear ahead.",
        scale="capital",
        crew=48,
        skeleton={"minimum": 12, "penalty": 10},
        skills={"astrogation": "3D+1", "gunnery": "4D+2", "piloting": "4D", "shields": "3D+2"}
        | {"command": "5D", "perception": "3D", "sensors": "3D+1"},
        crew_names={"pilot": "Lieutenant Maro Quell"},
        features=["hyperdrive", "nav_computer"],
        maneuverability="2D+1",
        space=7,
        hull="3D+2",
        shields="2D",
        sensors={
            "passive": {"range": 30, "dice": "1D"},
            "scan": {"range": 60, "dice": "2D"},
            "search": {"range": 90, "dice": "3D"},
            "focus": {"range": 4, "dice": "3D+2"},
        },
        weapons=[
            crewed
            | {"name": "Light Turbolasers", "kind": "laser", "fire_control": "2D+1"}
            | {"guns": {"front_left": 3, "front_right": 3}}
            | {"ranges": [3, 15, 35, 75], "damage": "3D+2"},
            crewed
            | {"name": "Quad Laser Cannons", "kind": "laser", "fire_control": "2D"}
            | {"guns": {"turret": 4}, "scale": "starfighter", "gunnery": "4D"}
            | {"ranges": [1, 3, 12, 25], "damage": "5D"},
            crewed
            | {"name": "Concussion Missile Tubes", "kind": "missile", "fire_control": "0D+2"}
            | {"guns": {"front": 2}, "ammunition": 20}
            | {"ranges": [2, 12, 30, 60], "damage": "8D"},
        ],
    )


def in_two_columns(text, pad):
    heading, _, rest = text.partition("\n\n")
    left, right = re.split(r"(?=Weapons:)", re.sub(r"(?m)^ +", "", rest))
    rows = itertools.zip_longest(left.splitlines(), right.splitlines(), fillvalue="")
    return "\n".join([heading, *(pad(first) + second for first, second in rows)])


def ship_lines_last(text):
    heading, _, rest = text.partition("\n\n")
    ship, arms = re.split(r"(?=Weapons:)", rest)
    first, others = ship.split("Scale: Capital\n")
    return f"{heading}\n{arms}Scale: Capital\n{others}{first}"


LAYOUTS = {
    "two columns": lambda text: in_two_columns(text, lambda left: left.ljust(100)),
    "two columns of a table": lambda text: in_two_columns(text, lambda left: f"{left}\t"),
    "two labels a line": lambda text: re.sub(r"\n(Space:|Shields:|Scan:)", r"    \1", text),
    "lines run together": lambda text: re.sub(r"\n *(Damage|Crew|Fire Arc|Hull):", r" \1:", text),
    "one paragraph of weapons": lambda text: re.sub(
        r"(?s)Weapons:.*", lambda found: " ".join(found[0].split()), text
    ),
    "weapons first": ship_lines_last,
    "damage first": lambda text: re.sub(r"(?s)(  Fire Arc.*?)(  Damage[^\n]*\n)", r"\2\1", text),
    "a page break": lambda text: text.replace("  Crew: 2\n", "\n[Page 12]\n\n  Crew: 2\n"),
    "a wrapped range": lambda text: text.replace("3-15/35", "3-\n15/35"),
    "a wrapped arc": lambda text: text.replace("3 front/right", "3\nfront/right"),
    "a wrapped name": lambda text: text.replace("(10 missiles each)", "(10\nmissiles each)"),
    "a wrapped crew": lambda text: text.replace("48, gunners: 22, ", "48,\ngunners: 22,\n"),
    "colons in skills": lambda text: re.sub(r"(shields|sensors|command) (\dD)", r"\1: \2", text),
    "few colons": lambda text: re.sub(r"(Hull|Space|Shields|Damage|Scan|Control):", r"\1", text),
    "bullets": lambda text: re.sub(r"(?m)^  ", "* ", text),
    "sensors on one line": lambda text: re.sub(r"\n  (Passive|Scan|Search|Focus):", r" \1", text),
    "other labels": lambda text: (
        text.replace("Hull:", "Hull Code:")
        .replace("Maneuverability", "Manoeuvrability")
        .replace("Space Range", "Range")
        .replace("Crew Skill", "Crew skills")
    ),
    "numbers in words": lambda text: text.replace("\n6 L", "\nSix L").replace("\n2 C", "\nTwo C"),
    "notes below": lambda text: f"{text}\nNotes: It rolls 2D less\nwhile docked.\n\nFew are left.",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_no_figure(layout):
    assert LAYOUTS[layout](GUNSHIP) != GUNSHIP
    assert figures(D6.ship(LAYOUTS[layout](GUNSHIP))) == figures(D6.ship(GUNSHIP))


@pytest.mark.parametrize(
    ("title", "arc", "expected"),
    [
        ("3 Lasers", "Rear", {"back": 3}),
        ("Laser", "All", {"turret": 1}),
        ("2 Lasers", "1 dorsal turret, 1 ventral turret", {"turret": 2}),
        ("7 Lasers", "3 forward, 2 port, 2 starboard.", {"front": 3, "left": 2, "right": 2}),
        ("5 Lasers", "Front (3), back (2)", {"front": 3, "back": 2}),
        ("8 Lasers", "2 in each arc", {"front": 2, "left": 2, "right": 2, "back": 2}),
        ("900 Lasers", "400 left, 500 right", {"left": 400, "right": 500}),
        ("Laser", "Front, left, right", {"front_left_right": 1}),
        ("2 Lasers", "Left, right", {"left": 1, "right": 1}),
        ("2 Lasers", "Turret (left and front)", {"front_left": 2}),
        (
            "6 Lasers",
            "Partial Turret (4 front/left, 2 rear/right)",
            {"front_left": 4, "back_right": 2},
        ),
        ("3 Lasers", "1 front, left, right; 2 back", {"front_left_right": 1, "back": 2}),
        ("Laser", "Rear turret", {"back": 1}),
        ("Laser", "Turret (may be locked forward, at 1D)", {"turret": 1}),
        ("30 Lasers", "1 battery front, 2 batteries rear", {"front": 10, "back": 20}),
        ("Lasers", "2 front, 1 left", {"front": 2, "left": 1}),
        ("Lasers (3)", "Front", {"front": 3}),
        ("Twenty-four Lasers", "Left", {"left": 24}),
        ("4 Lasers (fire linked)", "Front", {"front": 1}),
        ("4 Fire-Linked Lasers", "2 front, 2 back", {"front": 1, "back": 1}),
        ("6 Lasers (fire-linked in pairs)", "Front", {"front": 3}),
        ("6 Lasers (two fire-linked banks)", "Front", {"front": 2}),
        ("2 Lasers (can be fire-linked)", "Front", {"front": 2}),
        ("2 Lasers (fire separately)", "Turret", {"turret": 2}),
    ],
)
def test_fire_arcs(title, arc, expected):
    assert mounts(weapon(name=title, Fire_Arc=arc)) == expected


@pytest.mark.parametrize(
    ("title", "more", "kind", "ammunition"),
    [
        ("2 Proton Torpedo Launchers (3 torpedoes each)", {}, "missile", 6),
        ("4 Torpedo Tubes (50 torpedoes)", {}, "missile", 50),
        ("2 Missile Racks (fire-linked, four missiles each)", {}, "missile", 8),
        ("Concussion Missile Launcher (16 carried)", {}, "missile", 16),
        ("Bomb Chute (12)", {}, "missile", 12),
        ("250 Missile Tubes", {"Ammo": "30 per tube"}, "missile", 7500),
        ("Rocket Pod", {"Ammo": "Unlimited"}, "missile", None),
        ("Light Ion Cannon", {}, "ion", None),
        ("Stun Blaster", {"Damage": "4D (ionization)"}, "ion", None),
        ("Precision Cannon", {}, "laser", None),
        ("Anti-Missile Laser", {}, "laser", None),
        ("Tractor Beam Projector", {}, "tractor", None),
        ("Hailstorm", {"Skill": "Missile weapons"}, "missile", None),
    ],
)
def test_a_weapons_name_tells_its_kind_and_its_load(title, more, kind, ammunition):
    found = weapon(name=title, **more)
    assert (found.kind.key, found.ammunition) == (kind, ammunition)


@pytest.mark.parametrize(
    ("printed", "ranges"),
    [
        ("1/3/7", (0, 1, 3, 7)),
        ("3 \u2013 15 / 35 / 75 units", (3, 15, 35, 75)),
        ("1-3/4-12/13-25", (1, 3, 12, 25)),
        ("1-2/8/15 (missiles), 1/3/7 (torpedoes)", (1, 2, 8, 15)),
        ("2", (0, 2, 2, 2)),
    ],
)
def test_ranges(printed, ranges):
    assert weapon(Space_Range=printed).ranges == ranges


@pytest.mark.parametrize(
    ("printed", "code"),
    [
        ("+2", "0D+2"),
        ("ID + 1", "1D+1"),
        ("None", "0D"),
        ("2D (1D if locked)", "2D"),
        ("3D*", "3D"),
    ],
)
def test_die_codes(printed, code):
    assert weapon(Fire_Control=printed).fire_control == code


@pytest.mark.parametrize(
    ("printed", "crew", "skeleton"),
    [
        ("1 and astromech droid (can coordinate)", 1, None),
        ("None (droid brain)", 1, None),
        ("2; 1 pilot; 1 gunner", 1, None),
        ("25 to 140, depending on the mission", 25, None),
        ("3 (2 can coordinate), gunners: 4, Skeleton: 1/+10", 3, (1, 10)),
        ("4,120, gunners 310, skeleton 1,100/+15", 4120, (1100, 15)),
    ],
)
def test_crews(printed, crew, skeleton):
    ship = D6.ship(block(f"Crew: {printed}"))
    assert (ship.crew, ship.skeleton and tuple(dict(ship.skeleton).values())) == (crew, skeleton)


@pytest.mark.parametrize(
    ("printed", "piloting", "gunnery"),
    [
        ("All skills typically at 4D", "4D", "4D"),
        ("Typically 6D in applicable skills", "6D", "6D"),
        ("Varies widely", "3D", "3D"),
        ("Starfighter piloting 4D, space transports 5D+1, starship gunnery 4D+2", "5D+1", "4D+2"),
        ("5D piloting, 4D gunnery", "5D", "4D"),
        ("Space transports 5D, space transports repair 7D, all others 2D", "5D", "2D"),
    ],
)
def test_crew_skills(printed, piloting, gunnery):
    skills = D6.ship(block("Skill: Space transports: Shrike", f"Crew Skill: {printed}")).skills
    assert (skills.code("piloting"), skills.code("gunnery")) == (piloting, gunnery)


def test_a_weapon_is_fired_with_the_skill_that_it_names():
    skills = "Crew Skill: Missile weapons 3D+1, starship gunnery 5D, capital ship gunnery 4D"
    assert weapon(skills, Skill="Missile weapons: rockets").gunnery == "3D+1"
    small = weapon(skills, "Scale: Capital", Skill="Starship gunnery")
    assert (small.scale.key, small.gunnery) == ("starfighter", "5D")


@pytest.mark.parametrize(
    ("lines", "crewed"),
    [
        (["Crew: 1"], [False, False]),
        (["Crew: 2"], [False, False]),
        (["Crew: 1; gunners: 1"], [False, True]),
        (["Crew: 12"], [True, True]),
        (["Scale: Capital", "Crew: 3"], [True, True]),
        (["Scale: Capital"], [True, True]),
        (["Crew: 9,000"], [True, True]),
    ],
)
def test_who_fires_a_weapon_that_lists_no_crew(lines, crewed):
    text = block(*lines, weapons=[weapon_lines(), weapon_lines(Fire_Arc="Turret")])
    assert [gun.own_gunners for gun in D6.ship(text).weapons] == crewed
    assert ("gunners of its own" in notes(text)[0]) == any(crewed)


def test_beside_a_crewed_weapon_a_small_ships_others_are_the_pilots():
    text = block("Crew: 6, gunners: 1", weapons=[weapon_lines(), weapon_lines(Crew="1")])
    assert [gun.own_gunners for gun in D6.ship(text).weapons] == [False, True]


@pytest.mark.parametrize(
    ("lines", "features"),
    [
        (
            ["Hyperdrive Multiplier: x.75", "Nav Computer: Limited to 2 jumps"],
            "hyperdrive nav_computer",
        ),
        (["Hyperdrive: x1", "Nav Computer: No (uses an astromech)"], "hyperdrive nav_computer"),
        (["Hyperdrive Multiplier: \u00d70.5", "Nav Computer: No"], "hyperdrive"),
        (["Hyperdrive Multiplier: None", "Sensor Mask: +2D"], "sensor_mask"),
    ],
)
def test_features(lines, features):
    assert [feature.key for feature in D6.ship(block(*lines)).features] == features.split()


@pytest.mark.parametrize(
    "other",
    [
        {"name": "2 Gravity Well Projectors", "Damage": "Bars the jump to hyperspace"},
        {"name": "Targeting Jammer", "Damage": "\u22122D from fire control"},
        {"name": "Ground Blaster", "Scale": "Speeder"},
        {"name": "Ground Blaster", "Space_Range": "", "Atmosphere_Range": "3-50/100/250 m"},
    ],
)
def test_what_cannot_harm_a_starship_is_ignored_by_name(other):
    text = block(weapons=[weapon_lines(**other), weapon_lines()])
    assert [gun.name for gun in D6.ship(text).weapons] == ["Laser Cannon"]
    assert f'("{other["name"]}")' in notes(text)[1]


def test_every_default_is_told():
    assumed = notes("Craft: Wren\nSpace: 5\nHull: 2D\nWeapons:\nTorpedo\nRange: 1/3/7\nDamage: 9D")[
        0
    ]
    told = "title scale crew Mechanical Perception maneuverability shields sensors hyperdrive arc"
    for words in (*told.split(), "fire control", "ammunition", "missile"):
        assert words in assumed


def test_a_remark_or_a_footnote_is_told_as_ignored():
    text = GUNSHIP.replace("Shields: 2D", "Shields: 2D *\n* It has 4D more in reserve.")
    text = text.replace("Hull: 3D+2", "Hull: 3D+2 (2D with the bay open)")
    assert figures(D6.ship(text)) == figures(D6.ship(GUNSHIP))
    assert all(words in notes(text)[1] for words in ("in reserve", "bay open"))


@pytest.mark.parametrize(
    ("printed", "typed", "complaint"),
    [
        ("Hull: 3D+2\n", "", "no Hull"),
        ("Hull: 3D+2", "Hull: 3D+", "line 16 .*not a die code"),
        ("Hull: 3D+2", "Hull: 16D", "line 16 .*0 to 15 dice"),
        ("Space: 7", "Space: 4D", "line 15"),
        ("Space: 7", "Space: 21", "line 15 .*20, which is the limit"),
        ("Shields: 2D", "Sheilds: 2D", 'line 17 .*"shields"'),
        ("Scale: Capital", "Scale: Death Star", "line 5 .*starfighter and capital"),
        ("Crew: 48", "Crew: lots", "line 8 .*starts with a number"),
        ("piloting 4D", "piloting 4", "line 9 .*needs a die code"),
        ("3 front/left", "2 front/left", "line 25 .*5 guns, and the weapon has 6"),
        ("Arc: Turret", "Arc: Upward", "line 31 .*no arc"),
        ("Arc: Turret", "Arc: Partial turret", "line 31 .*Name the arcs"),
        ("4 Quad", "1,001 Quad", "line 31 .*1000.*limit"),
        ("3-15/35/75", "3-35/15/75", "line 28 .*shorter"),
        ("  Damage: 5D\n", "", "line 30 .*Damage"),
        ("Damage: 5D", "Damage: Varies", "line 36 .*not a die code"),
        ("4 Quad Laser Cannons\n", "", "line 30 .*no weapon"),
        ("Damage: 8D", "Damage: 8D\n2 Ion Cannons", "line 43 .*lines below its name"),
        ("4 Quad", "Weapons after its refit:\n4 Quad", "line 30 .*one set"),
        ("Damage: 8D", "Damage: 8D\n\nSkiff\nSpace: 3\nHull: 2D", "line 45 .*one ship"),
        ("Damage: 8D\n", "Damage: 8D\n" + weapon_lines() * 6, "line 63 .*8 weapons.*limit"),
    ],
)
def test_a_refusal_names_the_line(printed, typed, complaint):
    with pytest.raises(StarfrayError, match=complaint):
        D6.ship(GUNSHIP.replace(printed, typed))


def test_a_ship_file_takes_the_books_notation():
    tubes = {"name": "2 Torpedo tubes", "fire_arc": "rear", "ammo": "4 each", "fire control": "+1"}
    ship = D6.ship(
        {"name": "Barge", "space": "4", "hull": "4D", "crew": "20,141", "skeleton": "900/+10"}
        | {"skills": {"capital ship piloting": "5D"}, "sensors": {"scan": "25/0D"}, "length": 300}
        | {"weapons": [tubes | {"damage": "9D", "space range": "1/3/7"}], "hyperdrive": "x2"}
    )
    (gun,) = ship.weapons
    assert (ship.scale.key, ship.crew, ship.skeleton.minimum) == ("capital", 20141, 900)
    assert (ship.skills.piloting, ship.sensors.scan.range, len(ship.features)) == ("5D", 25, 1)
    assert (gun.kind.key, mounts(gun), gun.ammunition) == ("missile", {"back": 2}, 8)
    assert (gun.own_gunners, gun.fire_control, gun.ranges) == (True, "0D+1", (0, 1, 3, 7))


def test_what_a_file_states_is_never_inferred_away():
    tubes = d6.Weapon(name="Torpedoes", kind="laser", own_gunners=False, damage=9, ranges="1/3/7")
    (gun,) = d6.Ship(
        name="Odd", scale="capital", crew=900, space=4, hull=4, weapons=[tubes]
    ).weapons
    assert (gun.kind.key, gun.own_gunners) == ("laser", False)


def test_a_base_changes_only_what_is_named():
    expected = D6.roster["x_wing"].model_dump()
    expected["name"], expected["skills"]["piloting"] = "Old Reliable", "6D"
    expected["weapons"][0]["name"] = "Wing guns"
    for skills in ('{ piloting = "6D" }', '{ "space transports" = "6D" }', '"Piloting 6D"'):
        text = f'base = "x_wing"\nname = "Old Reliable"\nskills = {skills}\n'
        assert D6.ship(f'{text}weapons.0.name = "Wing guns"').model_dump() == expected


def test_what_follows_from_a_bases_figure_follows_its_change():
    ship = D6.ship({"base": "nebulon_b", "skills": {"starship gunnery": "6D"}})
    assert [gun.gunnery or ship.skills.gunnery for gun in ship.weapons] == ["4D+1", "6D", "4D+1"]
    assert (
        D6.ship({"base": "tie_ln", "skills": {"mechanical": "5D"}}).skills.code("sensors") == "5D"
    )
    assert [f.key for f in D6.ship({"base": "x_wing", "hyperdrive": False}).features] == [
        "nav_computer"
    ]
