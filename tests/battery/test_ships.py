"""Ships as users bring them: printed as stat blocks, as files, and out to the limits."""

import json
import re

import numpy as np
import pytest

from starfray import Batch, StarfrayError
from starfray.jit.machine import OBSERVATION_LIMIT
from starfray.runtime.setups import Setup
from tests.tournament.test_output import command

# Ways in which a block is changed on its way from a book to a file.
HANDLING = {
    "as Windows saves it": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "typeset": lambda text: re.sub(r"(?<=[\d ])-(?=\d)", "\u2013", text).replace(": ", ":\xa0"),
    "with tabs": lambda text: text.replace(": ", ":\t"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "indented": lambda text: re.sub(r"(?m)^(.*)$", r"   \1 ", text),
    "labels in capitals": lambda text: re.sub(r"(?m)^[^:\n]+:", lambda m: m[0].upper(), text),
    "labels in bold": lambda text: re.sub(r"(?m)^(\s*)([^:\n]+:)", r"\1**\2**", text),
    "with a price": lambda text: f"{text}\nCost: 1,250,000 credits (new)\n",
}


def ships_to_print(ruleset):
    generator = np.random.default_rng(0)
    return [*ruleset.roster.values(), *(ruleset.ship_spec.invent(generator) for _ in range(30))]


def test_a_ship_printed_as_a_block_reads_back_equal(ruleset):
    for ship in ships_to_print(ruleset):
        assert ruleset.ship(ship.as_block()) == ship, ship.as_block()


@pytest.mark.parametrize("handling", HANDLING)
def test_handling_changes_no_figure(ruleset, handling, tmp_path):
    for ship in ruleset.roster.values():
        (file := tmp_path / "ship.TXT").write_bytes(HANDLING[handling](ship.as_block()).encode())
        assert ruleset.ship(file).model_dump(exclude={"summary"}) == ship.model_dump(
            exclude={"summary"}
        )


def test_a_mangled_block_is_read_or_refused_but_never_crashes(ruleset):
    generator, refused = np.random.default_rng(1), 0
    scraps = ["", "0", "-1", "999999999999", "9" * 5000, "D", "/", ",", "(", ":", "\n", "\x1b", "é"]
    for ship in ships_to_print(ruleset) * 12:
        parts = re.split(r"(\W)", ship.as_block())
        for place in generator.integers(len(parts), size=generator.integers(1, 4)):
            parts[place] = generator.choice([*scraps, generator.choice(parts)])
        try:
            Setup(ruleset, red=[ship := ruleset.ship("".join(parts))], blue=[ship])
            ship.write(ruleset.design.blank())
        except StarfrayError:
            refused += 1
    assert refused > 50


def test_a_ship_printed_as_a_file_reads_back_equal(name, ruleset, capsys, tmp_path):
    generator = np.random.default_rng(0)
    wild = [ruleset.ship_spec.invent(generator, wild=True) for _ in range(10)]
    for ship in (*ruleset.roster.values(), *wild):
        (tmp_path / "ship.json").write_text(ship.model_dump_json(), "utf-8")
        printed = command(capsys, "ship", name, tmp_path / "ship.json", "--toml").out
        (tmp_path / "ship.toml").write_text(printed, "utf-8")
        assert ruleset.ship(tmp_path / "ship.toml") == ship


def test_a_base_with_a_new_name_is_otherwise_the_same_ship(ruleset):
    for key, ship in ruleset.roster.items():
        renamed = ruleset.ship({"base": key, "name": "Resolute"})
        assert renamed.model_dump() == ship.model_dump() | {"name": "Resolute"}


def test_a_block_is_a_ship_in_every_command(name, ruleset, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key, ship = next(iter(ruleset.armed_roster.items()))
    block = ship.model_copy(update={"name": "Resolute"}).as_block() + "\nCost: 12 credits\n"
    (tmp_path / "Resolute, refit.txt").write_text(block, "utf-8")
    read = json.loads(command(capsys, "ship", name, "Resolute, refit.txt", "--json").out)
    assert (set(read), read["ship"]["name"]) == ({"ship", "assumed", "ignored"}, "Resolute")
    assert any("12 credits" in sentence for sentence in read["ignored"])
    short = "--rule", "round_limit=2"
    assert (
        "Red Resolute" in command(capsys, "duel", name, "--red", "Resolute, refit.txt", *short).out
    )
    entrants = "--ships", f"{key},Resolute, refit.txt", "--study", "ships", "--workers", 1
    command(capsys, "tournament", name, *entrants, *short, "-n", 2, "--out", "out")
    assert "Resolute" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_no_ship_within_the_limits_is_clipped(ruleset):
    generator, scenarios = np.random.default_rng(0), list(ruleset.scenarios)
    ships = [ruleset.ship_spec.invent(generator, wild=True) for _ in range(200)]
    setups = [Setup(ruleset, scenario, [ships] * 2, [ships] * 2) for scenario in scenarios]
    batch = Batch.from_setups(setups, 512, seed=0)
    largest = np.abs(batch.obs).max(axis=0)
    for step in range(600):
        batch.step(batch.scripted_actions() if step % 2 else batch.random_actions())
        largest = np.maximum(largest, np.abs(batch.obs).max(axis=0))
    assert [ruleset.fields[i].name for i in np.flatnonzero(largest >= OBSERVATION_LIMIT)] == []
