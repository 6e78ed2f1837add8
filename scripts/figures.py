"""The docs' tables of measured figures, from the JSON files in results/."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any

import starfray

RESULTS = Path(__file__).parents[1] / "results"

Table = tuple[list[str], list[list[object]]]  # headings and rows
Row = tuple[str, Callable[[Any], object]]  # label, and the cell for one ruleset


def _read(path: str) -> Any:
    return json.loads((RESULTS / path).read_text("utf-8"))


def _by_ruleset(heading: str, figures: dict[str, Any], rows: list[Row]) -> Table:
    body: list[list[object]] = [[label, *map(cell, figures.values())] for label, cell in rows]
    return [heading, *(f"`{name}`" for name in figures)], body


def _rate(key: str) -> Callable[[Any], str]:
    def cell(figures: Any) -> str:
        rate, ratio = figures[key]["per_second"], figures[key].get("ratio")
        shown = f"{float(f'{rate:.3g}'):,.0f}"
        return shown if ratio is None else f"{shown} ({ratio:,.{1 if ratio < 20 else 0}f}x)"

    return cell


def speed_tables() -> dict[str, Table]:
    speed = _read("speed.json")
    rows: list[Row] = [
        ("`Batch`, 4,096 rows, one thread", _rate("batch")),
        ("PettingZoo AEC", _rate("aec")),
        ("Gymnasium vector, learner's decisions", _rate("vector")),
        ("Only copying the observations", _rate("copy")),
        ("Whole scripted battles a second", _rate("scripted_battles")),
        ("Training, against MaskablePPO's defaults", _rate("training")),
        ("Two threads against one", lambda f: f"{f['two_threads']['ratio']:.2f}x"),
        (
            "A decision's cost at 65,536 rows against 4,096",
            lambda f: f"{1 / f['large_batch']['ratio']:.2f}x",
        ),
        ("Training on two cores against one", lambda f: f"{f['training_on_two_cores']:.2f}x"),
        (
            "Training time outside torch and stable-baselines3",
            lambda f: f"{f['training']['share_outside_libraries']:.1%}",
        ),
        ("Bytes in a battle record", lambda f: f"{f['record_bytes']:,}"),
        (
            "Decisions in a battle: random, scripted",
            lambda f: "{random:.0f}, {scripted:.0f}".format(**f["decisions_per_battle"]),
        ),
        (
            "Seconds to a first step: cached, first ever",
            lambda f: "{cached:.1f}, {ever:.0f}".format(**f["first_step"]),
        ),
    ]
    peers: list[list[object]] = [[name, _rate(name)(speed["peers"])] for name in speed["peers"]]
    return {
        "speed": _by_ruleset(f"On {speed['machine']}", speed["rulesets"], rows),
        "peers": (["Engine and game", "Decisions a second"], peers),
    }


def _score(result: Any) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(result["score"], *result["interval"])


def _if_measured(key: str, ace: Any) -> str:
    return _score(ace[key]) if key in ace else "Not measured"


def _worst(results: dict[str, Any]) -> str:
    key = min(results, key=lambda key: results[key]["score"])
    return f"{_score(results[key])}, `{key}`"


def _errors(forecasts: list[Any], key: str = "stated") -> list[float]:
    return [abs(each[key] - each["won"]) for each in forecasts]


def _at_the_start(key: str, ace: Any) -> str:
    errors = _errors(ace["starts"], key)
    return f"{fmean(errors):.2f}, {max(errors):.2f}"


def ace_tables() -> dict[str, Table]:
    def by_level(figure: Callable[[Any], str]) -> Callable[[Any], str]:
        return lambda ace: ", ".join(map(figure, ace["chances"].values()))

    aces = {name: _read(f"aces/{name}.json") for name in starfray.rulesets()}
    scores: list[Row] = [
        ("`random`", lambda ace: _score(ace["random"])),
        ("The tactic that does best against it", lambda ace: _worst(ace["tactics"])),
        ("The ace of release 0.1.0", lambda ace: _score(ace["first_ace"])),
        ("`scripted`, in its worst roster ship", lambda ace: _worst(ace["ships"])),
        ("`scripted`, in its worst scenario", lambda ace: _worst(ace["scenarios"])),
        ("`scripted`, in generated ships that it never met", lambda ace: _score(ace["strangers"])),
        ("`scripted`, in the worse of two ship files", lambda ace: _worst(ace["files"])),
        ("`search:200`", partial(_if_measured, "search")),
        ("A best response, trained half as long", partial(_if_measured, "response")),
    ]
    traits: list[Row] = [
        ("`officer` against `scripted`", lambda ace: _score(ace["levels"]["officer"])),
        ("`cadet` against `scripted`", lambda ace: _score(ace["levels"]["cadet"])),
        (
            "Error in the stated chance, in the worst tenth: `cadet`, `officer`, `ace`",
            by_level(lambda level: f"{max(_errors(level['tenths'])):.3f}"),
        ),
        ("Its error as an uneven fight starts: mean, worst", partial(_at_the_start, "stated")),
        ("The same, at a glance", partial(_at_the_start, "glance")),
        (
            "Battles given up while ahead: `cadet`, `officer`, `ace`",
            by_level(lambda level: f"{level['gives_up_while_ahead']:.1%}"),
        ),
        (
            "Duels with itself that reach the round limit",
            lambda ace: (
                f"{ace['self_play']['endings']['round_limit'] / ace['self_play']['battles']:.1%}"
            ),
        ),
        (
            "Exploitability in `drill`",
            lambda ace: f"{ace['drill']['exploitability']:.3f}" if "drill" in ace else "",
        ),
        ("Decisions trained on", lambda ace: f"{ace['training']['steps'] / 1e6:.0f} million"),
        ("Minutes of one core", lambda ace: f"{ace['training']['cpu_seconds'] / 60:.0f}"),
    ]
    detail: list[list[object]] = [
        [f"`{name}`", f"{kind} `{key}`", _score(result), f"{result['mean_reward']:+.2f}"]
        for name, ace in aces.items()
        for kind, results in (("Duel with", ace["tactics"]), ("`scripted` in", ace["scenarios"]))
        for key, result in results.items()
    ]
    return {
        "ace_scores": _by_ruleset("`ace` against", aces, scores),
        "ace_traits": _by_ruleset("Measure", aces, traits),
        "ace_detail": (["Ruleset", "Contest", "Score", "Mean reward"], detail),
    }


def headline_tables() -> dict[str, Table]:
    rows: list[list[object]] = []
    for name, speed in _read("speed.json")["rulesets"].items():
        ace, best_tactic = _read(f"aces/{name}.json"), starfray.ruleset(name).tactics.keys()[0]
        scores = ace["random"]["score"], ace["tactics"][best_tactic]["score"]
        rates = _rate("batch")(speed), _rate("aec")(speed)
        rows.append([f"`{name}`", *rates, *(f"{score:.2f}" for score in scores)])
    headings = ["Ruleset", "`Batch`", "AEC", "`ace` against `random`", "`ace` against `scripted`"]
    return {"headlines": (headings, rows)}


def training_tables() -> dict[str, Table]:
    def share(count: Callable[[Any], int]) -> Callable[[Any], str]:
        return lambda run: f"{count(run['self_play']) / run['self_play']['battles']:.1%}"

    rows: list[Row] = [
        ("Decisions trained on", lambda run: f"{run['steps'] / 1e6:.0f} million"),
        ("Against `random`", lambda run: _score(run["random"])),
        ("Against `scripted`", lambda run: _score(run["scripted"])),
        ("Duels with itself that are drawn", share(lambda own: own["draws"])),
        ("Those that reach the round limit", share(lambda own: own["endings"]["round_limit"])),
    ]
    runs = _read("training.json")
    return {"short_runs": _by_ruleset("Measure", {n: runs[n] for n in starfray.rulesets()}, rows)}


def baseline_tables() -> dict[str, Table]:
    def mean_of(section: str) -> Callable[[Any], float]:
        return lambda run: fmean(cell["score"] for cell in run[section].values())

    columns: dict[str, Callable[[Any], float]] = {
        "`random`": lambda run: run["by_opponent"]["random"]["score"],
        "`scripted`": lambda run: run["by_opponent"]["scripted"]["score"],
        "`ace`": lambda run: run["by_opponent"]["ace"]["score"],
        "Worst ship": lambda run: min(cell["score"] for cell in run["by_ship"].values()),
        "Scenarios": mean_of("by_scenario"),
        "Unseen ships": lambda run: run["unseen_ships"]["score"],
        "Calibration error": lambda run: run["calibration_error"],
    }

    def cell(figures: list[float], digits: int = 2) -> str:
        spread = f" ({min(figures):.{digits}f} to {max(figures):.{digits}f})"
        return f"{fmean(figures):.{digits}f}" + spread * (len(figures) > 1)

    rows: list[list[object]] = []
    drill: list[list[object]] = []
    for name in starfray.rulesets():
        for label, group in groupby(
            _read(f"baselines/{name}.json").values(), itemgetter("captain")
        ):
            runs = list(group)
            shown = label if "steps" in runs[0] else f"`{label}`"
            rows.append([f"`{name}`", shown, *(cell([*map(of, runs)]) for of in columns.values())])
            if "drill" in runs[0]:
                drill.append([shown, cell([run["drill"]["exploitability"] for run in runs], 3)])
    return {
        "baselines": (["Ruleset", "Captain", *columns], rows),
        "drill": (["Captain", "Exploitability"], drill),
    }
