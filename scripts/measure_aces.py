"""Measure the shipped captains into results/aces/: python -m scripts.measure_aces [RULESET ...].

--slow adds the contests with search and with a best response, which it trains in runs/aces/.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import starfray
from scripts import measure_chances
from scripts.make_aces import ROOT, RUNS, finish
from starfray.definition import Ruleset
from starfray.files.reading import write_whole
from starfray.runtime.setups import Setup
from starfray_agents.captains.file import CHECKSUM_KEY, CaptainFile
from starfray_agents.captains.loading import LEVELS, ace_file, load_captain
from starfray_agents.captains.optimal import exploitability
from starfray_agents.captains.solver import SOLVED
from starfray_agents.matches.contests import contest, evaluate
from starfray_agents.matches.ships import TESTING, invented_ships, twins
from starfray_agents.training import curve
from starfray_agents.training.best_response import best_response

RESULTS = ROOT / "results" / "aces"
FIRST_RELEASE = "0919682"
SEED = 2027  # used neither in training nor in setting the levels
BATTLES, BATTLES_A_SHIP, SEARCH_BATTLES, STRANGERS = 2000, 400, 400, 500


def first_ace(name: str) -> Path:
    """That of release 0.1.0, out of the repository's history."""
    stored = f"{FIRST_RELEASE}:{ace_file(starfray.ruleset(name)).relative_to(ROOT).as_posix()}"
    file = RUNS / f"{name}-0.1.0.onnx"
    write_whole(file, subprocess.check_output(["git", "show", stored], cwd=ROOT))
    return file


def mirrored(ruleset: Ruleset, against: Any, captain: str = "ace") -> dict[str, Any]:
    return evaluate(ruleset.name, captain, against, BATTLES, seed=SEED)[0].summary()


def in_each(setups: dict[str, Setup], battles: int) -> dict[str, Any]:
    each = contest(list(setups.values()), ("ace", "scripted"), battles * len(setups), SEED)[1]
    return {key: tally.summary() for key, tally in zip(setups, each, strict=True)}


def slow_contests(ruleset: Ruleset, digest: int) -> dict[str, Any]:
    """Search flies the ships that `duel` draws: its cost is the square of a battle's length."""
    setups = [Setup(ruleset, "duel", s, s) for s in measure_chances.drawn_in_duels(ruleset)]
    folder = RUNS / f"{ruleset.name}-response-{digest:08x}-{ruleset.revision}"
    return {
        "search": contest(setups, ("ace", "search:200"), SEARCH_BATTLES, SEED)[0].summary(),
        "response": mirrored(ruleset, finish(best_response(ruleset.name, "ace"), folder).captain),
    }


def measure(ruleset: Ruleset, slow: bool) -> dict[str, Any]:
    name, manifest = ruleset.name, CaptainFile(ace_file(ruleset)).manifest
    levels = {level: load_captain(name, level, SEED) for level in LEVELS}
    files = sorted((ROOT / "configs" / "ships").glob(f"{name}_*"))
    strangers = {"generated": twins(ruleset, invented_ships(ruleset, STRANGERS, TESTING))}
    scenarios = {
        key: Setup(ruleset, key) for key in ruleset.scenarios if key not in ("duel", "drill")
    }
    return {
        "checksum": manifest[CHECKSUM_KEY],
        "revision": ruleset.revision,
        "training": manifest["training"],
        "random": mirrored(ruleset, "random"),
        "tactics": {t.key: mirrored(ruleset, f"scripted:{t.key}") for t in ruleset.tactics},
        "first_ace": mirrored(ruleset, first_ace(name)),
        "ships": in_each(
            {s: Setup(ruleset, "duel", s, s) for s in ruleset.armed_roster}, BATTLES_A_SHIP
        ),
        "strangers": in_each(strangers, BATTLES)["generated"],
        "files": in_each({f.name: Setup(ruleset, "duel", f, f) for f in files}, BATTLES_A_SHIP),
        "scenarios": in_each(scenarios, BATTLES),
        "self_play": mirrored(ruleset, "ace"),
        "levels": {level: mirrored(ruleset, "scripted", level) for level in LEVELS[:-1]},
        "chances": {key: measure_chances.throughout(each, SEED) for key, each in levels.items()},
        "starts": measure_chances.at_the_start(levels["ace"], SEED),
        **({"drill": exploitability(levels["ace"])} if name in SOLVED else {}),
        **(slow_contests(ruleset, manifest[CHECKSUM_KEY]) if slow else {}),
    }


if __name__ == "__main__":
    RESULTS.mkdir(parents=True, exist_ok=True)
    for chosen in [word for word in sys.argv[1:] if word != "--slow"] or starfray.rulesets():
        measured = measure(starfray.ruleset(chosen), "--slow" in sys.argv)
        (RESULTS / f"{chosen}.json").write_text(json.dumps(measured, indent=1) + "\n", "utf-8")
        points = [curve.Point(**point) for point in measured["training"]["curve"]]
        (RESULTS / f"{chosen}.png").write_bytes(curve.picture(points, chosen, "scripted"))
