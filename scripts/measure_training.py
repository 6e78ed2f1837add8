"""Train each ruleset's default recipe for five minutes, and score it into results/training.json.

python -m scripts.measure_training [RULESET ...]. Pin it to a core of its own, as by taskset.
"""

import json
import sys
import tempfile
from typing import Any

import starfray
from scripts.figures import RESULTS
from starfray_agents import evaluate
from starfray_agents.matches.tally import Tally
from starfray_agents.training.recipe import Recipe
from starfray_agents.training.runs import Run
from starfray_agents.training.trainer import train

BATTLES, SEED = 2000, 0
JUDGED_ON_POINTS = {"d20": ("battleship", "strike_cruiser", "star_carrier", "fleet_carrier")}


def measure(name: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        steps, captain = train(Recipe(ruleset=name), folder).steps, Run(folder).captain
        scores = {
            against: evaluate(name, captain, against, BATTLES, seed=SEED)[0].summary()
            for against in ("random", "scripted")
        }
        by_ship, own = evaluate(name, captain, captain, BATTLES, seed=SEED)[1], Tally()
    for ship in by_ship.keys() - JUDGED_ON_POINTS.get(name, ()):
        own.add(by_ship[ship])
    return {"steps": steps, **scores, "self_play": own.summary() | {"draws": own.draws}}


if __name__ == "__main__":
    file = RESULTS / "training.json"
    for chosen in sys.argv[1:] or starfray.rulesets():
        measured = {chosen: measure(chosen)}
        earlier = json.loads(file.read_text("utf-8")) if file.exists() else {}
        file.write_text(json.dumps(earlier | measured, indent=1) + "\n", "utf-8")
