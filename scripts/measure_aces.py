"""Measure the shipped captains into results/aces/: python -m scripts.measure_aces [RULESET ...].

It trains each one's best response too, in runs/aces/, unless that is there already. With
--keep-responses it keeps the last scores against those, with the revision that they are from.
"""

import json
import sys
from typing import Any

import numpy as np

import starfray
from scripts.make_aces import ROOT, RUNS, finish
from starfray.definition import Ruleset
from starfray.runtime.engine import Engine
from starfray.runtime.opponents import Commander
from starfray.runtime.setups import Setup
from starfray_agents.captains.file import CHECKSUM_KEY
from starfray_agents.captains.loading import LEVELS, load_captain
from starfray_agents.matches.contests import contest, evaluate, play_out
from starfray_agents.matches.ships import TESTING, invented_ships, twins
from starfray_agents.training import curve
from starfray_agents.training.best_response import best_response

RESULTS = ROOT / "results" / "aces"
SEED = 2027  # used neither in training nor in setting the levels
BATTLES, SEARCH_BATTLES, STRANGERS = 4000, 400, 500
BANDS = 10  # of the stated chance of winning
LEAST_SHARE = 0.01  # of the positions, for a band to be judged


class Witness(Commander):
    """Flies as a captain does, and notes its stated chances and the orders that give up."""

    def __init__(self, name: str, level: str) -> None:
        self.captain: Any = load_captain(name, level, SEED)
        self.ruleset = self.captain.ruleset
        self.notes: list[tuple[np.ndarray, ...]] = []

    def command(self, engine: Engine, rows: np.ndarray) -> np.ndarray:
        seen = engine.obs[rows], engine.mask[rows]
        actions = self.captain.command(engine, rows)
        win = self.captain.file.run("outcome", *seen)[:, 0]
        quits = engine.giving_up(rows)[np.arange(len(rows)), actions]
        self.notes.append((rows, engine.side[rows], win, quits))
        return actions


def watch(name: str, level: str, opponent: str | None) -> tuple[Engine, tuple[np.ndarray, ...]]:
    ruleset, witness = starfray.ruleset(name), Witness(name, level)
    engine = Engine.of([twins(ruleset, list(ruleset.armed_roster.values()))], BATTLES)
    engine.seed(SEED)
    play_out(engine, (witness, opponent or witness), np.arange(BATTLES) % 2)
    return engine, tuple(map(np.concatenate, zip(*witness.notes, strict=True)))


def self_play(name: str) -> dict[str, Any]:
    engine, (rows, sides, stated, _) = watch(name, "ace", None)
    won, band = engine.winner[rows] == sides, np.minimum(stated * BANDS, BANDS - 1) // 1
    bands = [
        {"stated": float(stated[here].mean()), "won": won[here].mean(), "share": here.mean()}
        for here in (band == number for number in range(BANDS))
        if here.mean() >= LEAST_SHARE
    ]
    endings = np.bincount(engine.ending, minlength=len(engine.ruleset.endings)) / BATTLES
    return {
        "endings": dict(zip(engine.ruleset.endings.keys(), endings, strict=True)),
        "bands": bands,
    }


def gives_up_while_ahead(name: str, level: str) -> float:
    """The share of battles in which it gives up, though it puts its chance above a half."""
    rows, _, stated, quits = watch(name, level, "scripted")[1]
    return len(set(rows[quits & (stated > 0.5)])) / BATTLES


def against_search(ruleset: Ruleset) -> dict[str, Any]:
    """In the ships that `duel` draws. A search's cost is the square of a carrier's long battle."""
    drawn = ruleset.scenario("duel").red[0]
    ships = [ship for ship in ruleset.armed_roster if ship in drawn or "any" in drawn]
    setups = [Setup(ruleset, "duel", ship, ship) for ship in ships]
    return contest(setups, ("ace", "search:200"), SEARCH_BATTLES, SEED)[0].summary()


def against_response(name: str, digest: int) -> dict[str, Any]:
    revision = starfray.ruleset(name).revision
    run = finish(best_response(name, "ace"), RUNS / f"{name}-response-{digest:08x}-{revision}")
    return {
        "response": evaluate(name, "ace", run.captain, BATTLES, seed=SEED)[0].summary(),
        "response_curve": [point.model_dump() for point in run.checkpoint().curve],
        "response_revision": revision,
    }


def kept_response(name: str, digest: int) -> dict[str, Any]:
    last = json.loads((RESULTS / f"{name}.json").read_text("utf-8"))
    if last["checksum"] != digest:
        sys.exit(f"The {name} ace has changed, so it needs a new best response.")
    return {key: value for key, value in last.items() if key.startswith("response")}


def measure(name: str, keep_response: bool) -> dict[str, Any]:
    ruleset = starfray.ruleset(name)
    manifest = Witness(name, "ace").captain.manifest
    digest = manifest[CHECKSUM_KEY]

    def mirrored(captain: str, against: Any) -> dict[str, Any]:
        return evaluate(name, captain, against, BATTLES, seed=SEED)[0].summary()

    def in_setup(setup: Setup) -> dict[str, Any]:
        return contest([setup], ("ace", "scripted"), BATTLES, SEED)[0].summary()

    return {
        "checksum": digest,
        "revision": ruleset.revision,
        "training": manifest["training"],
        "random": mirrored("ace", "random"),
        "tactics": {t.key: mirrored("ace", f"scripted:{t.key}") for t in ruleset.tactics},
        "strangers": in_setup(twins(ruleset, invented_ships(ruleset, STRANGERS, TESTING))),
        "scenarios": {s: in_setup(Setup(ruleset, s)) for s in ruleset.scenarios if s != "duel"},
        "search": against_search(ruleset),
        **(kept_response if keep_response else against_response)(name, digest),
        "self_play": self_play(name),
        "levels": {level: mirrored(level, "scripted") for level in LEVELS[:-1]},
        "gives_up_while_ahead": {level: gives_up_while_ahead(name, level) for level in LEVELS},
    }


if __name__ == "__main__":
    RESULTS.mkdir(parents=True, exist_ok=True)
    named = [word for word in sys.argv[1:] if word != "--keep-responses"]
    for chosen in named or starfray.rulesets():
        measured = measure(chosen, "--keep-responses" in sys.argv)
        (RESULTS / f"{chosen}.json").write_text(json.dumps(measured, indent=1) + "\n", "utf-8")
        points = [curve.Point(**point) for point in measured["training"]["curve"]]
        (RESULTS / f"{chosen}.png").write_bytes(curve.picture(points, chosen, "scripted"))
