"""Hand-edited files are read or refused with a message, and never do worse."""

import json
import random
from contextlib import suppress

from starfray import Battle, Replay, StarfrayError

ODD = [
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    3,
    7,
    99,
    2**70,
    0.5,
    float("nan"),
    "",
    "\x00",
    "\ud800",
    [],
    {},
    [[]],
]


def places(value):
    """Every (container, key) inside a JSON value."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutants(document, count, seed):
    """Copies with a value or two dropped, made odd, or swapped for one from elsewhere."""
    chance, text = random.Random(seed), json.dumps(document)
    for _ in range(count):
        mutant = json.loads(text)
        spots = list(places(mutant))
        for container, key in chance.sample(spots, chance.randint(1, 2)):
            alike = [
                c[k]
                for c, k in chance.sample(spots, min(40, len(spots)))
                if isinstance(c, dict) and k in c and isinstance(c[k], str)
            ]
            with suppress(LookupError):
                if chance.random() < 0.15:
                    del container[key]
                else:
                    pool = alike if alike and isinstance(container[key], str) else ODD
                    container[key] = json.loads(json.dumps(chance.choice(pool)))
        yield mutant


def outcomes(documents, use):
    """How many were used without complaint, and how many were refused."""
    refused = 0
    documents = list(documents)
    for document in documents:
        try:
            use(document)
        except StarfrayError:
            refused += 1
    return len(documents) - refused, refused


def play_on(battle):
    for turn in range(40):
        if not battle.done:
            battle.apply(battle.scripted_action("random" if turn % 2 else "scripted"))
    battle.to_dict()


def test_positions(name, scenario):
    battle = Battle(name, scenario=scenario, seed=0)
    for _ in range(10):
        if not battle.done:
            saved = battle.to_dict()
            battle.apply(battle.scripted_action())
    # Half the edits go to the agenda and the terms, where a wrong value reaches furthest.
    terms = {key: value for key, value in saved.items() if key != "ships"}
    edits = [
        *mutants(saved, 40, 0),
        *(m | {"ships": saved["ships"]} for m in mutants(terms, 40, 1)),
    ]
    assert all(outcomes(edits, lambda edit: play_on(Battle.from_dict(edit))))


def test_ships(name, ruleset):
    def fight(figures):
        play_on(Battle(name, red=[figures], seed=0))

    for seed, ship in enumerate(list(ruleset.armed_roster.values())[:4]):
        assert all(outcomes(mutants(ship.model_dump(mode="json"), 60, seed), fight))


def test_scenarios(name, ruleset, scenario):
    table = ruleset.scenarios[scenario].model_dump(mode="json")
    assert all(
        outcomes(mutants(table, 60, 0), lambda edit: play_on(Battle(name, scenario=edit, seed=0)))
    )


def test_replays(tmp_path):
    battle = Battle("trek", seed=0)
    replay = Replay.of(battle)
    for _ in range(6):
        replay.apply(battle, battle.scripted_action())

    def watch(document):
        (tmp_path / "edit.json").write_text(json.dumps(document))
        edited = Replay.load(tmp_path / "edit.json")
        edited.narrate().encode()
        play_on(Battle.from_dict(edited.position(len(edited.moves))))

    assert all(outcomes(mutants(replay.model_dump(mode="json"), 300, 0), watch))
