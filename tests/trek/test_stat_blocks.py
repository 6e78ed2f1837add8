"""Trek ships as users bring them: stat blocks, the same words in files, and large ratings."""

import re
import textwrap
from pathlib import Path

import numpy as np
import pytest

import starfray
from starfray import StarfrayError
from starfray.trek.tactics.odds import chance_to_beat, mean_damage
from tests.support import legal, play, pools, seen
from tests.trek.bridge import ROSTER, at, position, ship

TREK = starfray.ruleset("trek")
ROOT = Path(__file__).parents[2]
LABELS = (
    "Crew",
    "Data Banks",
    "Defenses",
    "Firepower",
    "Hull",
    "Maneuver Drive",
    "Sensors",
    "Warp Drive",
)
PROSE = (
    "She was built for a small crew: no more than the ship\u2019s galley feeds. (A refit is due.)"
)
FIGURES = [3, 1, 6, 7, 5, 4, 2, 8]


def block(
    title="HERON-CLASS STARSHIP",
    kind="(210,000-ton Heavy Frigate)",
    ratings=FIGURES,
    below="Features\nTransporters, Tractor Beams",
):
    figures = (f"{label} {rating}" for label, rating in zip(LABELS, ratings, strict=True))
    return "\n".join(filter(None, [title, kind, PROSE, *figures, below]))


def figures_of(ship):
    return ship.model_dump(mode="json", exclude={"name", "summary"})


def fitted(ship):
    return [feature.key for feature in ship.features]


@pytest.mark.parametrize(
    ("key", "kind", "ratings", "features"),
    [
        ("shuttlecraft", "(10-ton Small Subcraft)", [1, 0, 0, 0, 1, 1, 1, 0], ""),
        (
            "constitution",
            "(190,000-ton Heavy Frigate)",
            [2, 2, 6, 6, 5, 5, 6, 8],
            "Features\nTransporters, Tractor Beams",
        ),
        (
            "galaxy",
            "(4.5 million-ton Heavy Cruiser)",
            [4, 6, 8, 8, 7, 7, 7, 9],
            "Features\nShuttlecraft, Transporters, Tractor Beams",
        ),
        (
            "bird_of_prey",
            "(30,000-ton Light Frigate)",
            [1, 2, 4, 5, 3, 4, 4, 8],
            "Features\nCloaking Device, Transporters, Tractor Beams",
        ),
    ],
)
def test_the_printed_figures_give_the_rosters_ships(key, kind, ratings, features):
    read, notes = TREK.ship_with_notes(block("A SHIP", kind, ratings, features))
    assert figures_of(read) == figures_of(ROSTER[key])
    assert read.summary == PROSE.replace("\u2019", "'")
    assert (len(notes.assumed), notes.ignored) == (3, [])


@pytest.mark.parametrize(
    ("title", "called"),
    [
        ("SHUTTLECRAFT", "Shuttlecraft"),
        ("HERON-CLASS STARSHIP", "Heron"),
        ("HERON I-CLASS STARSHIP", "Heron"),
        ("HERON II\u2013CLASS\nSTARSHIP", "Heron II"),
        ("FREE TRADERS' BIRD OF PASSAGE", "Free Traders' Bird of Passage"),
        ("## **USS HERON (NCC-204)**", "USS Heron (NCC-204)"),
        ("HERON: REFIT", "Heron: Refit"),
        ("McAllister's Folly", "McAllister's Folly"),
    ],
)
def test_the_title_gives_the_name(title, called):
    read = TREK.ship(block(title, "(Heavy Cruiser)"))
    assert (read.name, read.size_class) == (called, 2)


def paired(text, gap):
    return re.sub(r"(?m)^([A-Z][A-Za-z ]+ \d)\n(?=[A-Z][A-Za-z ]+ \d)(.*)", rf"\1{gap}\2", text)


def as_table(text):
    rows = "\t".join(LABELS), "\t".join(map(str, FIGURES))
    return re.sub(r"(?s)Crew 3.*Warp Drive 8", "\n".join(rows), text)


LAYOUTS = {
    "two columns": lambda text: paired(text, "      "),
    "two columns run together": lambda text: paired(text, " "),
    "commas": lambda text: paired(text, ", "),
    "a row of labels": as_table,
    "colons": lambda text: re.sub(r"(?m) (\d)$", r": \1", text).replace("Features\n", "Features: "),
    "dashes": lambda text: re.sub(r"(?m) (\d)$", " \u2014 \\1", text),
    "dice": lambda text: re.sub(r"(?m) (\d)$", r" \1d6", text),
    "figures below": lambda text: re.sub(r"(?m) (\d)$", r"\n\1", text),
    "bullets": lambda text: re.sub(r"(?m)^(.*) (\d)$", r"* **\1** \2", text),
    "features run in": lambda text: text.replace("Features\n", "Features "),
    "a feature a line": lambda text: text.replace("Transporters, ", "- Transporters\n\n- "),
    "a wrapped feature": lambda text: text.replace(", Tractor ", " and Tractor\n"),
    "class on the title's line": lambda text: text.replace("\n(", " (", 1),
    "no brackets": lambda text: text.replace("\n(", "\n", 1).replace(")\n", "\n", 1),
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 40) for line in text.splitlines()),
    "a wrapped class": lambda text: text.replace("-ton Heavy ", "-\nton Heavy\n"),
    "British": lambda text: text.replace("Defenses", "Defences").replace("Maneuver", "Manoeuvre"),
    "features first": lambda text: re.sub(r"(?s)(Crew 3.*)\n(Features.*)", r"\2\n\1", text),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_changes_nothing(layout):
    text = LAYOUTS[layout](block())
    read, notes = TREK.ship_with_notes(text)
    assert text != block()
    assert (read.ratings, fitted(read)) == (FIGURES, ["transporters", "tractor_beams"])
    assert (read, notes.ignored) == (TREK.ship(block()), [])


def test_labels_come_in_any_order_and_case():
    generator, lines = np.random.default_rng(0), block().split("\n", 11)
    for case in (str.upper, str.lower, str) * 5:
        text = "\n".join([*lines[:3], *generator.permutation(lines[3:])])
        assert figures_of(TREK.ship(case(text))) == figures_of(TREK.ship(block()))


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        ("(160-ton Runabout)", 0),
        ("(2,000,000-ton Heavy Frigate)", 1),
        ("(900-ton Scout)", 0),
        ("(355,000 ton Escort)", 1),
        ("(3.2 million metric tons)", 2),
        ("(90 billion-ton Cube)", 4),
        ("(Battleship)", 3),
        ("Class: Light Cruiser", 2),
        ("Tonnage: 25 million", 3),
        ("Size Class 5", 5),
    ],
)
def test_size_is_inferred(kind, size):
    text = block(kind=kind) if kind[0] == "(" else block(kind="", below=kind)
    assert TREK.ship(text).size_class == size


def test_size_goes_by_hull_where_nothing_else_tells():
    for known in ROSTER.values():
        table = known.model_dump(mode="json", exclude={"size_class"})
        read, notes = TREK.ship_with_notes(table | {"hull": float(known.hull)})
        assert read == known
        assert notes.assumed == [
            f"Its size class is {known.size_class}, going by its Hull of {known.hull}."
        ]


def test_a_variety_of_a_feature_counts_as_it():
    below = "Features: Improved Cloaking Device, Tractor Beams (fore and aft), 2 shuttles"
    read, notes = TREK.ship_with_notes(block(below=below))
    assert fitted(read) == ["cloaking_device", "tractor_beams", "shuttlecraft"]
    assert '"Improved Cloaking Device" counts as the feature Cloaking Device.' in notes.assumed


def test_all_that_has_no_effect_is_listed():
    below = "Features\nShuttlecraft (4), Ablative Armor, no cloak\n"
    below += "Length: 200 m,\nor so\n\nShe lacks a cloak."
    read, notes = TREK.ship_with_notes(block(ratings=["3 (90 hands)", *FIGURES[1:]], below=below))
    assert (read.ratings, fitted(read), len(notes.ignored)) == (FIGURES, ["shuttlecraft"], 5)
    for words in ("90 hands", "Ablative Armor", "no cloak", "200 m, or so", "She lacks"):
        assert any(words in note for note in notes.ignored), words


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Hull 5\n", "", "gives no Hull"),
        ("Hull 5", "Hull 101", "line 8 .* 100, which is the limit"),
        ("Hull 5", "Hull 1,000", "line 8 .* 100, which is the limit"),
        ("Hull 5", "Hull -5", "line 8"),
        ("Warp Drive 8", "Warp Drive 9.6", "line 11"),
        ("Hull 5", "Hull 5\nHull 6", "line 9 .* one ship at a time"),
        ("Transporters", "Transporers", "line 13 .* one of the game's features"),
        ("Transporters", "Cloak Detector", "line 13 .* one of the game's features"),
        ("Transporters", "Cloak (offline)", "line 13 .* one of the game's features"),
        ("Features", "Officers 9\nFeatures", "line 12 .* 8 officers, which is the limit"),
        ("Features", "Officers: 3\nOfficer: Varn\nFeatures", "line 12 .* lists 1"),
        ("Features", "Officer: Varn (rating 11)\nFeatures", "line 12 .* 10, which is the limit"),
        ("Features", "Officer: Varn, rating 4\nFeatures", "line 12 .* in brackets"),
    ],
)
def test_what_is_open_or_past_a_limit_is_refused_by_its_line(old, new, cause):
    with pytest.raises(StarfrayError, match=cause):
        TREK.ship(block().replace(old, new))


@pytest.mark.parametrize(
    "lines",
    [
        "Officer: Varn (rating 4, Combat 5)\nOfficer: Okoro (novice, 9 HP,\narmor 1)",
        "Officers: Varn (expert, combat: 5) and Okoro (2, Hit Points 9, armour 1)",
        "Officers 2\nVarn (4, Combat 5)\nOkoro (rating 2; 9 Hit Points; armor 1)",
    ],
)
def test_officers_are_read(lines):
    assert figures_of(TREK.ship(block(below=lines)))["officers"] == [
        {"name": "Varn", "rating": 4, "combat": 5, "hit_points": 12, "armor": 0},
        {"name": "Okoro", "rating": 2, "combat": 3, "hit_points": 9, "armor": 1},
    ]


def test_a_file_takes_the_same_words():
    typed = dict(zip(LABELS, ["3", "+1", "6d6", "7D", 5, 4, 2, 8], strict=True)) | {
        "Name": "Heron",
        "Class": "Heavy Frigate",
        "Tonnage": "210,000",
        "Features": "Transporter, tractor beam",
    }
    assert figures_of(TREK.ship(typed)) == figures_of(TREK.ship(block()))
    with pytest.raises(StarfrayError, match="Ablative Armor"):
        TREK.ship(typed | {"Features": ["Ablative Armor"]})


def test_a_base_flies_with_its_changes():
    changes = {
        "hull": "30",
        "class": "Battleship",
        "officers": {"1": {"name": "Varn", "rating": "expert"}},
    }
    design = starfray.Battle("trek", red={"base": "galaxy", **changes}).to_dict()["ships"]["red_0"][
        "design"
    ]
    assert (design["ratings"]["hull"], design["ratings"]["crew"], design["size_class"]) == (
        30,
        4,
        3,
    )
    assert [officer["rating"] for officer in design["officers"]] == [3, 4, 3, 3]
    veterans = TREK.ship({"base": "oracle", "officers": {"rating": 5}}).officers
    assert [(officer.rating, officer.combat) for officer in veterans] == [(5, 5), *[(5, 3)] * 5]


def test_any_ship_reads_back_from_its_block():
    generator = np.random.default_rng(0)
    names = ["USS HERON", "heron", "Hull 3", "Heron-class", "Heron (Cruiser)", "Type", "Étoile"]
    for name in names * 4:
        table = TREK.ship_spec.invent(generator, wild=True).model_dump(mode="json")
        for officer in table["officers"][::2]:
            officer["name"] = "Varn, MD (retired)"
        wild = TREK.ship(
            table | {"name": name, "summary": generator.choice(["", "Old, but sound."])}
        )
        assert TREK.ship(wild.as_block()) == wild


def test_the_pages_example_is_the_shipped_file():
    file = ROOT / "configs" / "ships" / "trek_surveyor.txt"
    page = ROOT / "docs" / "rulesets" / "trek-ships.md"
    assert file.read_text("utf-8") in page.read_text("utf-8")


def test_narration_and_sheets_name_the_officers():
    crewed = ship(defenses=0, officers=["Varn (2 HP)", {}, "Okoro"])
    battle = position(at(4, ship(firepower=3)), at(6, crewed))
    battle = starfray.Battle.from_dict(battle.to_dict())
    play(battle, "attack_enemy_0")
    events = play(battle, "aim_at_crew", 1, 2, 3, 4)
    assert [event.text for event in events if event.kind in ("wounded", "down")] == [
        "Varn of Blue Constitution is down.",
        "Officer 2 of Blue Constitution is wounded for 3; Hit Points left: 9.",
        "Okoro of Blue Constitution is wounded for 4; Hit Points left: 8.",
    ]
    shown = TREK.guide.sheet(battle.state, 1, 0)
    assert shown.weapons[1:] == ["Varn: down", "Okoro: 8 Hit Points"]


@pytest.mark.parametrize("share", [1, 20, 21, 40, 44, 45])
def test_large_firepower_splits_at_any_point(share):
    wall = ship(defenses=100)
    battle = position(at(4, ship(firepower=45)), [at(6, wall), at(6, wall)])
    play(battle, "attack_enemy_0")
    steps, last = divmod(share - 1, 20)
    for _ in range(steps):
        play(battle, "more_firepower")
    left = 45 - 20 * steps
    shares = {f"firepower_{more}" for more in range(1, min(left, 20) + 1)}
    assert legal(battle) == shares | ({"more_firepower"} if left > 20 else set())
    assert seen(battle, "firepower_left") == left
    assert battle.describe(f"firepower_{last + 1}") == f"Put {share} Firepower into this attack"
    battle.apply(f"firepower_{last + 1}")
    if battle.decision == "aim":
        battle.apply("general_hit")
    assert pools(battle.events(latest=True)) == [("firepower", share), ("defenses", 100)]
    assert battle.state.volley.firepower_left == 45 - share


def test_a_lone_target_takes_all_the_firepower_unasked():
    battle = position(at(4, ship(firepower=100)), at(6, ship(defenses=100)))
    play(battle, "attack_enemy_0")
    assert (battle.decision, battle.state.attempt.dice) == ("aim", 100)


def test_scripted_captains_tell_large_pools_apart():
    """100d6 less 60d6 has a mean of 140 and a deviation of 22, so it is all but never a miss."""
    assert (chance_to_beat(100, 60), mean_damage(100, 60)) == pytest.approx((1, 140))
    assert chance_to_beat(60, 100) == pytest.approx(0, abs=1e-6)
