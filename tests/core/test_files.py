"""Ship and scenario files, positions and replays, as users really write them."""

import json
from pathlib import Path

import numpy as np
import pytest

import starfray
from starfray import Battle, Replay, StarfrayError

CONFIGS = Path(__file__).parents[2] / "configs"
CUTTER = CONFIGS / "ships" / "trek_cutter.toml"
TREK = starfray.ruleset("trek")


def written(folder, text, name="ship.toml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("data_banks", '"Data Banks"').replace("hull", "HULL"),
        lambda text: text.replace('"tractor_beams"', '" Tractor Beams"'),
        lambda text: text.replace("Customs Cutter", " Customs  Cutter "),
        lambda text: text.replace("crew = 3", 'crew = "3"').replace("hull = 4", "hull = 4.0"),
    ],
)
def test_a_ship_file_may_be_untidy(tmp_path, change):
    assert TREK.ship(written(tmp_path, change(CUTTER.read_text()))) == TREK.ship(CUTTER)


def test_json_has_the_same_keys(tmp_path):
    cutter = TREK.ship(CUTTER)
    assert TREK.ship(str(written(tmp_path, cutter.model_dump_json(), "Ship.JSON"))) == cutter
    design = Battle("trek", red=cutter).to_dict()["ships"]["red_0"]["design"]
    assert (design["ratings"]["maneuver_drive"], design["officers"][1]["armor"]) == (8, 2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("firepower", "firepowr", "Did you mean 'firepower'"),
        ("hull = 4", "hull = 101", "hull: .* less than or equal to 100"),
        ("hull = 4", "hull = -1", "hull: "),
        ("hull = 4", "hull = 4.5", "hull: "),
        ("hull = 4", "hull = true", "hull: .*whole number"),
        ("hull = 4", "", "hull: Field required"),
        ("hull = 4", "hull = 4\nHull = 5", "twice"),
        ("hull = 4", "hull 4", "not valid TOML.*line 7"),
        ('"transporters"', '"transportrs"', "Did you mean 'transporters'"),
        ("armor = 2", "armor = 9", "officers.1.armor"),
        ("Customs Cutter", "\\u001b[2J", "printable"),
        ("Customs Cutter", "x" * 65, "64 bytes"),
        ("# starfray", "#" + " " * 2**20, "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_ship_file_names_its_fault(tmp_path, old, new, message):
    path = written(tmp_path, CUTTER.read_text().replace(old, new))
    with pytest.raises(StarfrayError, match=f"ship.toml.*{message}"):
        Battle("trek", red=[path])


def test_unreadable_files_name_the_cause(tmp_path):
    for path, message in (
        (tmp_path / "none.toml", "No such file"),
        (tmp_path, "directory"),
        (written(tmp_path, CUTTER.read_text(), encoding="utf-16"), "not UTF-8"),
        (written(tmp_path, "[1]", "list.json"), "one object"),
        (written(tmp_path, '{"a": 1, "a": 2}', "twice.json"), "twice"),
        (written(tmp_path, "[" * 100_000, "deep.json"), "not valid JSON"),
    ):
        with pytest.raises(StarfrayError, match=message):
            TREK.ship(path)


def test_a_scenario_file_finds_ships_beside_it_and_yields_to_the_caller():
    path = CONFIGS / "scenarios" / "trek_blockade.toml"
    drawn = {Battle("trek", scenario=path, seed=seed).ships["red_0"] for seed in range(20)}
    assert drawn == {"Red Corsair", "Red Bird of Prey"}
    battle = Battle("trek", scenario=path, red="galaxy", rules={"speed": "warp"})
    assert list(battle.ships.values()) == ["Red Galaxy", "Blue Customs Cutter", "Blue Anvil"]
    saved = battle.to_dict()
    assert (saved["goal"], saved["round_limit"], saved["rules"]["speed"]) == ("escape", 15, "warp")


def test_names_stay_text():
    typed = "{ship} Ω %s \U0001f469\u200d\U0001f680"
    named = TREK.roster["galaxy"].model_dump() | {"name": typed}
    battle = Battle("trek", red=named, seed=0)
    assert f"Red {typed} rolls" in battle.narrate()
    assert Battle.from_dict(battle.to_dict()).ships == battle.ships


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format 1, not 2"),
        ({"environment": "starfray/trek-v9"}, "trek-v9"),
        ({"round": -1}, "position.round"),
        ({"rund": 1}, "Did you mean 'round'"),
        ({"dice": 5}, "hexadecimal"),
        ({"ships": {"red_0": "galaxy"}}, "1 to 4 blue ships"),
        ({"ships": {"red_1": "galaxy", "blue_0": "galaxy"}}, "from 0"),
        ({"ships": {"red_0": str(CUTTER), "blue_0": "galaxy"}}, "roster id or a table"),
        (
            {"ships": {"red_0": {"ship": "galaxy", "ratings": {"hull": 8}}, "blue_0": "galaxy"}},
            "more Hull",
        ),
        (
            {"ships": {"red_0": {"ship": "galaxy", "towing": "blue_3"}, "blue_0": "galaxy"}},
            "blue_3",
        ),
        ({"agenda": [{"decision": "turn"}]}, "ship that decides"),
    ],
)
def test_a_bad_position_names_its_fault(change, message):
    sound = {"environment": "trek", "ships": {"red_0": "galaxy", "blue_0": "galaxy"}}
    with pytest.raises(StarfrayError, match=message):
        Battle.from_dict(sound | change)


def test_a_replay_holds_every_position_and_needs_no_rules(tmp_path):
    battle = Battle("trek", scenario="rescue", seed=0)
    replay, seen = Replay.of(battle), [battle.to_dict()]
    while not battle.done:
        replay.apply(battle, battle.scripted_action())
        seen.append(battle.to_dict())
    replay.save(tmp_path / "battle.json")
    loaded = Replay.load(tmp_path / "battle.json")
    assert [loaded.position(count) for count in range(len(seen))] == seen
    again = Battle.from_dict(loaded.start)
    for move in loaded.moves:
        again.apply(move.action, dice=move.dice)
    assert again.to_dict() == battle.to_dict()
    retired = json.loads((tmp_path / "battle.json").read_text()) | {
        "environment": "starfray/gone-v3"
    }
    assert (
        Replay.load(written(tmp_path, json.dumps(retired), "old.json")).narrate()
        == battle.narrate()
    )


def test_a_ship_invented_with_every_figure_at_its_least_keeps_a_hull():
    class Meanest(np.random.Generator):
        def integers(self, low, high):
            return low

        def random(self):
            return 0.0

    ship = TREK.ship_spec.invent(Meanest(np.random.PCG64(0)), wild=True)
    assert (ship.hull, sum(ship.ratings)) == (1, 1)
