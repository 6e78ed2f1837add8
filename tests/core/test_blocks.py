"""Cutting stat blocks into phrases, the books' notation, and ships that start from another."""

import pickle

import pytest

import starfray
from starfray import Battle, StarfrayError
from starfray.core import labels
from starfray.files.blocks import MAX_BLOCK_CHARACTERS, Block, by_label, unwrapped
from starfray.files.notation import roman, whole
from starfray_agents.cli.common import ship_list

LABELS = ("hull", "crew", "crew_skill", "space", "space_range", "pilots_class_bonus")
WANTED = {"hull": "3D", "crew_skill": "gunnery 4D, fire-control 2D", "space_range": "1-3/12"}
TREK = starfray.ruleset("trek")


def read(text, **options):
    return by_label(unwrapped(Block.read(text, LABELS, **options).phrases))


@pytest.mark.parametrize(
    "text",
    [
        "Hull: 3D\nCrew Skill: gunnery 4D, fire-control 2D\nSpace Range: 1-3/12",
        "\ufeffSPACE RANGE : 1\u20133/12\r\nhull:3D\r\ncrew skill:\xa0gunnery 4D, fire-control 2D",
        "Hull: 3D\tSpace Range: 1-3/12\nCrew Skill: gunnery\n4D, \ufb01re-\ncontrol 2D",
        "Hull: 3D Space Range: 1-3/12; Crew Skill: gunnery 4D,  fire-control 2D",
        "Hull\t3D\tSpace Range\t1-3/12\nCrew Skill:\n\ngunnery 4D, fire-control 2D",
        "- **Hull:** 3D\n* **Crew Skill**: gunnery 4D, fire-control 2D\n\u2022 Space Range: 1-3/12",
        "| Hull | 3D |\n|---|---|\n|Crew Skill|gunnery 4D, fire-control 2D|\n|Space Range|1-3/12|",
    ],
)
def test_any_layout_gives_the_same_phrases(text):
    assert read(text) == WANTED


def test_the_title_and_prose_come_before_the_first_known_label():
    block = Block.read("# Moth\nNote: its crew love it.\nOld hull, new guns.\n\nHull: 2D", LABELS)
    assert (block.title, len(block.heading), block.phrases) == ("Moth", 3, ["2D"])


def test_an_unknown_label_is_no_wrapped_line():
    found = read("Hull: 3D\nSticker Price: 9\nPilot\u2019s Class Bonus: +3")
    assert found == {"hull": "3D", "sticker_price": "9", "pilots_class_bonus": "+3"}


def test_a_bare_label_needs_a_figure():
    block = Block.read("Crew of heroes\nCrew 4    Hull 7", LABELS, bare=LABELS)
    assert by_label(block.phrases) == {"crew": "4", "hull": "7"}


def test_a_label_given_twice_is_refused_by_its_line():
    with pytest.raises(StarfrayError, match=r'line 3 \("Hull: 4D"\): line 1 gives this already'):
        read("Hull: 3D\nCrew: 1\nHull: 4D")


@pytest.mark.parametrize("filler", [" ", "a", "a ", "-", "hull ", "a:", "*", "\t"])
def test_the_longest_block_is_read_and_a_longer_one_refused(filler):
    text = f"Hull: 1 {filler * MAX_BLOCK_CHARACTERS}"
    assert Block.read(f"{text[: MAX_BLOCK_CHARACTERS - 1]}x", LABELS).phrases[0].label == "hull"
    with pytest.raises(StarfrayError, match="at most 20,000 characters"):
        Block.read(text, LABELS)


def test_numbers_as_printed():
    assert [whole(n) for n in ("20,141", " +2", "\u20133", "1,5", 7)] == [20141, 2, -3, "1,5", 7]
    assert [roman(n) for n in ("II", "ix", "2")] == [2, 9, "2"]


def test_a_ship_starts_from_its_base_and_changes_only_what_it_names():
    galaxy = TREK.ship("galaxy").model_dump()
    changes = {"name": "Resolute", "Hull": "+9", "officers": {"1": {"combat": 5}}}
    galaxy["officers"][1]["combat"] = 5
    wanted = galaxy | {"name": "Resolute", "hull": 9}
    assert TREK.ship({"base": "Galaxy", **changes}).model_dump() == wanted
    with pytest.raises(StarfrayError, match="Unknown base 'galxy'"):
        TREK.ship({"base": "galxy"})


def test_a_position_takes_a_base():
    figures = {"base": "galaxy", "name": "Resolute", "hull": 9}
    ships = {"red_0": {"ship": figures}, "blue_0": figures | {"ratings": {"hull": 2}}}
    state = Battle.from_dict({"environment": "trek", "ships": ships}).to_dict()["ships"]
    assert [ship["design"]["ratings"]["hull"] for ship in state.values()] == [9, 9]
    assert [ship["ratings"]["hull"] for ship in state.values()] == [9, 2]


def test_a_refusal_names_the_true_cause(tmp_path):
    text = 'base = "galaxy"\nname = "Resolute"\n'
    (tmp_path / "ship.toml.txt").write_text(text)
    assert TREK.ship(tmp_path / "ship.toml.txt").name == TREK.ship(text).name == "Resolute"
    (tmp_path / "curly.toml").write_text('base = "galaxy"\nname = \u201cResolute\u201d', "utf-8")
    (tmp_path / "bare.toml").write_text('base = "galaxy"\ncrew = 20,141')
    (tmp_path / "web.toml").write_text('base =\xa0"galaxy"', "utf-8")
    (tmp_path / "fenced.toml").write_text(f"```toml\n{text}```")
    for given, cause in (
        (tmp_path / "web.toml", "line 1 has a no-break space"),
        (tmp_path / "fenced.toml", "line 1 is the fence"),
        (tmp_path / "ship.toml", r"There is a .*ship\.toml\.txt"),
        (tmp_path / "curly.toml", "line 2 has curly quotes"),
        (tmp_path / "bare.toml", "line 2 needs quotes"),
        ("ship.docx", "the name must end in one of"),
    ):
        with pytest.raises(StarfrayError, match=cause):
            TREK.ship(given)


def test_a_comma_in_a_files_name_parts_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Moth, refit.toml").touch()
    assert ship_list("anvil, Moth, refit.toml,galaxy") == ["anvil", "Moth, refit.toml", "galaxy"]


def test_names_travel_with_whatever_holds_them():
    key = labels.key_of({"weapons": [None, "Old Faithful"], "crew": [None]})
    packed = pickle.dumps(labels.labels_at(key))
    labels._AWAITING.clear()
    assert labels.labels_at(key) is None
    assert pickle.loads(packed) is labels.labels_at(key)
    assert labels.labels_at(key).lists == {"weapons": ["", "Old Faithful"]}
