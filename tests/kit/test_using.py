"""A kit as its users meet it: the command, the calls, the docs, the page and another host."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import starfray
from scripts.make_example_kit import EXAMPLE
from starfray import Battle, StarfrayError
from starfray_agents import evaluate, load_captain
from starfray_agents.kit.building import write_kit
from starfray_agents.kit.bundle import Bundle
from starfray_agents.kit.words import Words
from tests.frontend.tools import ROOT

TREK = starfray.ruleset("trek")
DAMAGE = {
    "trek": ("ships.red_0.ratings.hull", 1),
    "drifters": ("ships.red_0.hull_damage", 1),
    "d6": ("ships.red_0.condition", "heavy"),
    "d20": ("ships.red_0.hit_points.0", 7),
}


@pytest.fixture
def trek(make_kit):
    return make_kit("trek")


def test_a_kit_is_small_and_its_module_has_no_imports(kit):
    files = [file for file in kit.folder.iterdir() if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 2 << 20
    assert {"NOTICE", "LICENSE", "README.md", "index.d.ts"} <= {file.name for file in files}
    assert kit.run("print(WebAssembly.Module.imports(module.module))") == []


def test_ten_lines_fight_a_fleet_battle_with_no_python(kit, name, tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / f"starfray-{name}").symlink_to(kit.folder)
    (tmp_path / "node").symlink_to(shutil.which("node"))
    code = re.search(r"```js\n(.*?)```", (kit.folder / "README.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    assert len(code.splitlines()) <= 10
    (tmp_path / "fight.mjs").write_text(code)
    told = subprocess.check_output(["node", "fight.mjs"], cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert re.match("Red wins|Blue wins|The battle is a draw", told.decode())


def test_the_manuals_samples_run(trek):
    page = (ROOT / "docs" / "kits.md").read_text("utf-8")
    for code in re.findall(r"```js\n(.*?)```", page, re.DOTALL):
        command = ["node", "--input-type=module", "--eval", code]
        assert subprocess.check_output(command, cwd=trek.folder).endswith((b"]\n", b"}\n"))


def test_the_ace_gives_the_orders_that_it_gives_in_python(kit, name):
    played = kit.run(
        """
        const captain = await kit.captain("ace", { temperature: 0 });
        const orders = [];
        for (const scenario of ["duel", "fleet", "escort"]) {
          const battle = kit.battle({ scenario, seed: 3 });
          for (let count = 0; count < 60 && !battle.done; count++) {
            orders.push([scenario, await captain.act(battle)]);
            battle.apply(orders.at(-1)[1]);
          }
        }
        print(orders);
        """
    )
    ace, battles, agreed = load_captain(name, "ace", 0, temperature=0), {}, 0
    for scenario, order in played:
        battle = battles.setdefault(scenario, Battle(name, scenario=scenario, seed=3))
        agreed += ace.act(battle) == battle.ruleset.action(order)
        battle.apply(order)
    assert agreed >= 0.97 * len(played) > 30  # two orders may all but tie, and scripts have whims


def test_each_level_scores_as_it_does_in_python(trek):
    scores = trek.run(
        """
        const scores = {};
        for (const level of ["cadet", "ace"]) {
          const captain = await kit.captain(level, { seed: 1 });
          scores[level] = 0;
          for (let seed = 0; seed < 280; seed++) {
            const [ship, side] = [given[(seed >> 1) % given.length], ["red", "blue"][seed % 2]];
            const battle = kit.battle({ red: ship, blue: ship, seed });
            while (!battle.done) {
              const own = battle.side === side;
              battle.apply(own ? await captain.act(battle) : battle.scriptedOrder());
            }
            scores[level] += (Math.sign(battle.reward(side)) + 1) / 2 / 280;
          }
        }
        print(scores);
        """,
        list(TREK.armed_roster),
    )
    for level, score in scores.items():
        assert score == pytest.approx(
            evaluate("trek", level, "scripted", 2000, seed=0)[0].score, abs=0.1
        )


def test_a_users_ship_scenario_and_older_captain_are_in_it(trek):
    found = trek.run(
        """
        const captain = await kit.captain();
        const battle = kit.battle({ scenario: "Scenario", red: ["Trek Cutter"], seed: 1 });
        while (!battle.done) battle.apply(await captain.act(battle));
        print([captain.name, battle.ships()[0].name, battle.get("scenario")]);
        """
    )
    cutter = TREK.ship(ROOT / "configs" / "ships" / "trek_cutter.toml")
    scenario = TREK.scenario(ROOT / "tests/samples/format-1/trek/scenario.json")
    assert found == ["captain", f"Red {cutter.name}", scenario.name]


def test_a_table_sets_damage_and_the_ship_to_act_at_any_moment(kit, name):
    """Python plays on from what was saved, with the same result."""
    path, value = DAMAGE[name]
    cases = kit.run(
        """
        const cases = [];
        for (let seed = 0; seed < 24; seed++) {
          const battle = kit.battle({ scenario: seed % 2 ? "duel" : "fleet", seed });
          for (let count = 0; count < (seed >> 1) ** 2 / 4 && !battle.done; count++) {
            battle.apply(battle.scriptedOrder());
          }
          const ship = battle.ships().findLast(({ in_play }) => in_play).id;
          if (battle.done || !battle.get("ships.red_0.in_play")) continue;
          battle.set(...given);
          const value = battle.get(given[0]);
          battle.set("to_act", ship);
          const [acting, position, orders] = [battle.ship, battle.save(), []];
          while (!battle.done && orders.length < 40) {
            battle.apply(orders[orders.push(battle.scriptedOrder()) - 1]);
          }
          cases.push({ value, ship, acting, position, orders, end: battle.save() });
        }
        print(cases);
        """,
        [path, value],
    )
    assert len(cases) > 12
    assert sum(case["acting"] == case["ship"] for case in cases) >= len(cases) - 1  # or is helpless
    for case in cases:
        battle = Battle.from_dict(case["position"])
        for order in case["orders"]:
            battle.apply(order)
        assert (case["value"], case["end"]) == (value, battle.to_dict())


def test_dictated_dice_are_asked_for_and_then_used(trek):
    position = {"environment": "trek", "range": "phaser", "to_act": "red"}
    position["ships"] = {"red_0": "galaxy", "blue_0": "anvil"}
    asked, unchanged, wrong, end = trek.run(
        """
        const battle = kit.open(given, { seed: 1 });
        const [asked, dice] = [[], []];
        let unchanged = true;
        for (const order of ["attack_enemy_0", "general_hit"]) {
          const before = JSON.stringify(battle.save());
          for (;;) {
            try {
              battle.apply(order, { dice });
              break;
            } catch (error) {
              if (!(error instanceof DiceNeeded)) throw error;
              unchanged &&= before === JSON.stringify(battle.save());
              asked.push([error.purpose, error.sides.length]);
              dice.push(...error.sides.map(() => (asked.length === 1 ? 4 : 3)));
            }
          }
        }
        const other = kit.open(given);
        other.apply("attack_enemy_0");
        const wrong = refusal(() => other.apply("general_hit", { dice: [7] }));
        print([asked, unchanged, wrong, battle.events().filter(({ dice }) => dice.length)[0].text]);
        """,
        position,
    )
    firepower = TREK.ship("galaxy").firepower
    assert asked[0] == ["Red Galaxy rolls Firepower", firepower]
    assert unchanged
    assert wrong == "7 is no face of a d6, as Red Galaxy rolls Firepower."
    assert end.endswith(f"= {4 * firepower}.")


REFUSALS = {
    'battle.set("ships.red_0.ratings.hul", 3)': "Unknown ability 'hul'. Did you mean 'hull'?",
    'battle.set("ships.red_7.place", 3)': "Unknown ship 'red_7'",
    'battle.set("ships.red_0.ratings.hull", 99)': "red_0 has more Hull than its design",
    'battle.set("ships.red_0.ratings.hull", -1)': "-1 is not a whole number from 0 to 100",
    'battle.set("ships.red_0.ratings.hull", 1.5)': "1.5 is not a whole number",
    'battle.set("ships.red_0.ratings.hull", NaN)': "is not a whole number",
    'battle.set("ships.red_0.ratings.hull")': "None is not a whole number",
    'battle.set("ships.red_0.cloaked", 1)': "neither true nor false",
    'battle.set("ships.red_0.cloaked", true)': "red_0 has no cloaking device",
    'battle.set("ships.red_0.side", "blue")': "Unknown key 'side'",
    'battle.set("ships.red_0.place.x", 1)': "There is no 'x' in a single value",
    'battle.set("to_act", "green")': "Unknown ship 'green'",
    'battle.set("task.ship", "red_0")': "Set `to_act`",
    'battle.get("constructor")': "Unknown key 'constructor'",
    'battle.apply("uncloak")': "Action uncloak is illegal for red_0. Legal now: pass,",
    'battle.apply("dance")': "Unknown action 'dance'",
    "battle.apply(9999)": "Action 9999 is illegal",
    'battle.apply("pass", { dice: [0] })': "A die's face must be a whole number from 1 to 1,000",
    'battle.apply("pass", [6, 6])': "as { dice: [...] }",
    'battle.events("green")': "Unknown side 'green'",
    'kit.battle({ red: ["galaxie"] })': "Did you mean 'galaxy'?",
    'kit.battle({ red: [{ name: "Ark" }] })': "`starfray kit --ships`",
    "kit.battle({ red: [] })": "1 to 4 ships, not 0",
    'kit.battle({ scenario: "picnic" })': "Unknown scenario 'picnic'",
    "kit.battle({ sead: 1 })": "Unknown option 'sead'",
    "kit.battle({ seed: -1 })": "seed must be a whole number",
    "kit.battle({ rules: { round_limit: 0 } })": "rules.round_limit: 0 is not",
    'kit.battle({ rules: { speed: "plaid" } })': "rules",
    'kit.open("trek")': "position must be a table",
    'kit.open({ ...battle.save(), environment: "starfray/d6-v0" })': "kit is for starfray/trek",
    "kit.open({ ...battle.save(), revision: 1 })": "Starfray brings it up to date",
    "kit.open({ ...battle.save(), format: 2 })": "format 1, not 2",
}


def test_what_makes_no_sense_is_refused_with_the_reason_and_changes_nothing(trek):
    attempts = ", ".join(f"() => {code}" for code in REFUSALS)
    reasons, unchanged = trek.run(
        """
        const battle = kit.open({ ships: { red_0: "galaxy", blue_0: "anvil" }, to_act: "red" });
        const whole = () => JSON.stringify([battle.save(), battle.events()]);
        const before = whole();
        """
        f"print([[{attempts}].map(refusal), whole() === before]);"
    )
    assert unchanged
    for (code, expected), reason in zip(REFUSALS.items(), reasons, strict=True):
        assert expected in (reason or ""), code


def test_battles_and_their_copies_keep_apart(trek):
    assert trek.run(
        """
        const finish = (...battles) => {
          while (battles.some(({ done }) => !done)) {
            for (const each of battles) if (!each.done) each.apply(each.scriptedOrder("random"));
          }
          return JSON.stringify(battles[0].events());
        };
        const [one, other] = [1, 2].map((seed) => kit.battle({ scenario: "fleet", seed }));
        const twin = one.copy();
        print(finish(one, other) === finish(twin));
        """
    )


def test_another_host_fights_the_battle_that_python_would(kit, ruleset):
    source = ROOT / "examples" / "wasm_host.py"
    assert len(source.read_text("utf-8").splitlines()) < 60
    alone = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    printed = subprocess.check_output([sys.executable, source, kit.folder, "5"], env=alone)
    _, *orders, result = printed.decode().splitlines()
    red, blue, *_ = ruleset.armed_roster
    battle = Battle(ruleset.name, red=red, blue=blue)
    battle.engine.set_streams(5, 6)
    battle.engine.begin()
    for side, order, seen in map(str.split, orders):
        assert battle.side == side
        assert float(seen) == pytest.approx(battle.observation().sum(dtype=float), abs=1e-3)
        battle.apply(order)
    assert battle.done
    assert result == f"Red's reward: {battle.reward('red')}"


def test_the_example_kit_is_of_todays_rules():
    assert (EXAMPLE / "words.js").read_text("utf-8") == Words(TREK).module(), "Run `make docs`."
    described = json.loads((EXAMPLE / "kit.json").read_bytes())
    assert described["revision"] == TREK.revision
    assert {ship["id"] for ship in described["ships"]} == set(TREK.roster)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"ships": ["nowhere.toml"]}, "nowhere.toml"),
        ({"ships": ["galaxie"]}, "Did you mean 'galaxy'"),
        ({"ships": [str(ROOT / "configs/ships/trek_cutter.toml")] * 2}, "Two ships are called"),
        ({"captains": ["search:200"]}, "cannot hold the captain 'search:200'"),
        ({"captains": [str(ROOT / "agents/starfray_agents/aces/d6-v0.onnx")]}, "captain for"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(given, reason, tmp_path):
    with pytest.raises(StarfrayError, match=reason):
        write_kit(TREK, tmp_path / "kit", **given)
    assert not any(tmp_path.iterdir())


def test_a_kit_replaces_only_an_earlier_kits_files(trek, tmp_path, monkeypatch):
    code = (trek.folder / "rules.wasm").read_bytes()
    monkeypatch.setattr("starfray_agents.kit.webassembly.module", lambda *_: code)
    (own := tmp_path / "package.json").write_text('{"name": "my-game"}')
    with pytest.raises(StarfrayError, match=r"package\.json exists"):
        write_kit(TREK, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == [own.name]
    own.rename(notes := tmp_path / "notes.json")
    for _ in ("new", "again"):
        write_kit(TREK, tmp_path)
    assert json.loads(notes.read_text()) == {"name": "my-game"}


def test_what_cannot_be_translated_is_named():
    def describe(battle, action):
        with battle:
            return action

    with pytest.raises(StarfrayError, match=r"cannot hold `with battle.*describe, line \d+"):
        Bundle(lambda value: None).text({"describe": describe}, ())
