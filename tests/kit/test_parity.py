"""A kit plays, words and reads battles exactly as Python does."""

import hashlib
import json
import re
import tomllib
from contextlib import suppress
from dataclasses import asdict
from itertools import product

import numpy as np
import pytest

from starfray import Battle, StarfrayError
from starfray.battle import viewer_number
from starfray.core.records import part
from starfray.runtime.narration import Narrator
from tests.frontend.tools import ROOT, example_position
from tests.kit.support import with_joust

BATTLES = 200
IN_FULL = 150  # decisions between those whose words, sheets and saved position are compared
VIEWERS = None, "red", "blue"

PLAY = """
const { battle: at, memory } = module.instance.exports;
const record = new Uint8Array(memory.buffer, at());
const compared = new Uint8Array(given.bytes.length);
let count = 0;
print(given.setups.map((setup, seed) => {
  const battle = kit.battle({ ...setup, seed });
  const [digest, orders, views] = [createHash("md5"), [], []];
  for (;;) {
    digest.update(battle.mask()).update(battle.observation());
    for (let n = 0; n < compared.length; n++) compared[n] = record[given.bytes[n]];
    digest.update(compared);
    if (count++ % given.in_full === 0) {
      const legal = battle.legal().map(({ name, words }) => [name, words]);
      const ships = [null, "red", "blue"].map((side) => battle.ships(side));
      views.push({ legal, ships, briefing: battle.briefing, position: battle.save() });
    }
    if (battle.done) break;
    const tactic = given.tactics[seed % given.tactics.length];
    orders.push(battle.scriptedOrder((seed + orders.length) % 4 ? tactic : "random"));
    battle.apply(orders.at(-1));
  }
  const events = battle.events([null, "red", "blue"][seed % 3]);
  return { orders, digest: digest.digest("hex"), views, events, red: battle.reward("red") };
}));
"""


def bytes_of_fields(field, start=0):
    """Not the padding, nor `entry`, which is a place in each language's own list of ships."""
    if field.kind == "part":
        for key, inner in field.ctype.schema.items():
            if key != "entry":
                yield from bytes_of_fields(inner, start + field.ctype.offset_of(key))
    elif field.item and field.item.kind in ("part", "many"):
        for index in range(int(field.high)):
            yield from bytes_of_fields(field.item, start + index * field.item.dtype.itemsize)
    else:
        yield from range(start, start + field.dtype.itemsize)


def as_json(value):
    return json.loads(json.dumps(value))


def events_of(battle, side=None):
    return [vars(e) | {"dice": [die._asdict() for die in e.dice]} for e in battle.events(side)]


def sheets(battle, side):
    guide, state, viewer = battle.ruleset.guide, battle.state, viewer_number(side)
    return [
        {"id": key, "name": name, "in_play": state.ships[slot].in_play}
        | asdict(guide.whole_sheet(state, slot, viewer))
        for slot, (key, name) in enumerate(
            zip(battle.ships, guide.ship_names(state, viewer), strict=True)
        )
    ]


def view_of(battle):
    names = [battle.ruleset.actions[action].name for action in battle.legal_actions()]
    return {
        "legal": [[name, battle.describe(name)] for name in names],
        "ships": [sheets(battle, side) for side in VIEWERS],
        "briefing": "" if battle.done else battle.ruleset.guide.briefing(battle.state),
        "position": battle.to_dict(),
    }


def setups_of(ruleset, count):
    """Every scenario in turn, and duels between line-ups of the roster and of the user's ships."""
    files = {file.stem: file for file in (ROOT / "configs" / "ships").glob(f"{ruleset.name}_*")}
    ships, generator = ["any", *ruleset.armed_roster, *sorted(files)], np.random.default_rng(0)
    scenarios, most = [*ruleset.scenarios, None], min(ruleset.units_a_side, 4)

    def drawn():
        return generator.choice(ships, generator.integers(1, most + 1)).tolist()

    for number in range(count):
        setup = {"scenario": scenarios[number % len(scenarios)], "rules": {"round_limit": 15}}
        if not setup["scenario"]:
            setup = {side: drawn() for side in ("red", "blue")[: 1 + (number % 3 > 0)]}
            setup["rules"] = {"round_limit": 5}
        lines = {k: [files.get(s, s) for s in setup[k]] for k in ("red", "blue") if k in setup}
        yield setup, setup | lines


def compare_battles(kit, ruleset, count):
    ours, theirs = zip(*setups_of(ruleset, count), strict=True)
    places = np.fromiter(bytes_of_fields(part(ruleset.battle)), int)
    tactics = [f"scripted:{tactic.key}" for tactic in ruleset.tactics]
    given = {"setups": ours, "bytes": places.tolist(), "in_full": IN_FULL, "tactics": tactics}
    decisions = 0
    for seed, (setup, played) in enumerate(zip(theirs, kit.run(PLAY, given), strict=True)):
        battle, digest = Battle(ruleset.name, seed=seed, **setup), hashlib.md5()
        for number, order in enumerate([*played["orders"], None]):
            digest.update(battle.action_mask().tobytes() + battle.observation().tobytes())
            digest.update(battle.engine.records.view(np.uint8)[places].tobytes())
            if decisions % IN_FULL == 0:
                assert played["views"].pop(0) == as_json(view_of(battle))
            decisions += 1
            if order:
                pilot = tactics[seed % len(tactics)] if (seed + number) % 4 else "random"
                assert battle.scripted_action(pilot) == ruleset.action(order)
                battle.apply(order)
        assert battle.done
        assert played["events"] == as_json(events_of(battle, VIEWERS[seed % 3]))
        assert (played["digest"], played["red"]) == (digest.hexdigest(), battle.reward("red"))
    return decisions


def test_every_state_mask_observation_and_event_agrees(kit, ruleset):
    compare_battles(kit, ruleset, BATTLES)


def test_a_ruleset_from_outside_makes_a_kit_too(make_kit):
    kit = f"Kit({str(make_kit('joust').folder)!r})"
    imports = "from tests.kit.support import Kit; from tests.kit.test_parity import compare_battles"
    compared = with_joust(f"{imports}; print(compare_battles({kit}, joust.game.RULESET, 20))")
    assert int(compared) > 100


def test_even_the_rarest_events_are_worded_alike(kit, ruleset):
    narrator, entries, texts = Narrator(ruleset, Battle(ruleset.name, seed=0).state), [], []
    for kind, number in product(ruleset.events, range(4)):
        entry = int(kind), -1, 0, 1, [number] * 3
        with suppress(ValueError, LookupError):  # not every number is in every vocabulary
            texts += [event.text for event in narrator.events([entry])]
            entries.append(entry)
    assert len({entry[0] for entry in entries}) == len(ruleset.events)
    code = """
    const { Rules } = await import("./rules.js");
    const { default: translated } = await import("./words.js");
    const description = JSON.parse(readFileSync("kit.json"));
    const rules = new Rules(description, module.instance.exports, translated);
    const events = rules.words.knownEvents(rules.ruleset, rules.start({ seed: 0 })[0], given, -1);
    print(events.map(({ text }) => text));
    """
    assert kit.run(code, entries) == texts


OPEN = """
print(given.map((position) => {
  let battle;
  const refused = refusal(() => (battle = kit.open(position, { seed: 5 })));
  return refused ?? [battle.save(), battle.events(), [...battle.observation()]];
}));
"""


def compare_openings(kit, positions):
    for position, opened in zip(positions, kit.run(OPEN, positions), strict=True):
        try:
            battle = Battle.from_dict(position, seed=5)
        except StarfrayError as error:
            assert opened == str(error)
        else:
            assert opened == as_json(
                [battle.to_dict(), events_of(battle), battle.observation().tolist()]
            )


def test_what_python_saved_opens_in_a_kit(kit, ruleset):
    positions = []
    for seed, (_, setup) in enumerate(setups_of(ruleset, 30)):
        battle = Battle(ruleset.name, seed=seed, **setup)
        for _ in range(7 * seed):
            if not battle.done:
                battle.apply(battle.scripted_action())
        positions.append(battle.to_dict())
    compare_openings(kit, positions)


def short_forms(name):
    """The manual's position for this ruleset, with each of the examples that complete it."""
    page = (ROOT / "docs" / "table.md").read_text("utf-8")
    section = rf'```toml\n(environment = "{name}".*?)```(.*?)(?=\n#|\Z)'
    start, table = re.search(section, page[page.index("Each example below") :], re.DOTALL).groups()
    examples = re.findall(r"^\|[^|]*\| `(\w+ = [^|]*)` \|", table, re.MULTILINE)
    return [tomllib.loads(start + example.replace("` `", "\n")) for example in examples]


def test_the_short_forms_of_a_position_open_alike(kit, name):
    examples = short_forms(name)
    for position in examples:  # a kit has no reader of ships, so it takes their figures in full
        designs = Battle.from_dict(position).to_dict()["ships"]
        for key, ship in position["ships"].items():
            if "base" in ship and not isinstance(ship, str):
                position["ships"][key] = {"design": designs[key]["design"]}
    assert len(examples) >= 4
    bare = {key: value for key, value in examples[0].items() if key != "ask"}
    faulty = [bare | {"to_act": "red_9"}, bare | {"round": -1}, bare | {"ask": {"decision": 4}}]
    compare_openings(kit, [example_position(name), *examples, *faulty])


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**53 - 1, 2**64 - 1])
def test_a_seed_gives_the_dice_that_it_gives_in_python(make_kit, seed):
    dice = make_kit("trek").run(f"print(kit.battle({{ seed: {seed}n }}).save().dice)")
    assert dice == Battle("trek", seed=seed).to_dict()["dice"]
