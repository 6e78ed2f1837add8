"""Write the samples that the tests hold the code to: make_samples.py [RULESET ...].

Transcripts are written anew. Samples of stored files stand for what users have saved, so each is
written only if it is missing, and a new format gets a new folder.
"""

import json
import shutil
import sys
from pathlib import Path

import starfray
from starfray.runtime.narration import transcript as tell

SAMPLES = Path(__file__).parents[1] / "tests" / "samples"
STORED = SAMPLES / "format-1"
MOVES_STORED = 12


def transcript(name: str) -> str:
    """A seeded, scripted duel: each order, and what came of it."""
    battle = starfray.Battle(name, seed=1, rules={"round_limit": 6})
    lines = [battle.narrate()]
    while not battle.done:
        action = battle.scripted_action()
        lines.append(f"> {battle.ship} {battle.station}: {battle.describe(action)}")
        battle.apply(action)
        lines.append(tell(battle.events(latest=True)))
    return "\n".join(filter(None, lines)) + "\n"


def store_files(name: str, folder: Path) -> None:
    ruleset, battle = starfray.ruleset(name), starfray.Battle(name, seed=1)
    replay = starfray.Replay.of(battle)
    for _ in range(MOVES_STORED):
        replay.apply(battle, battle.scripted_action())
    replay.save(folder / "replay.json")
    for kind, document in {
        "position": battle.to_dict(),
        "ship": list(ruleset.roster.values())[-1].model_dump(mode="json"),
        "scenario": list(ruleset.scenarios.values())[-1].model_dump(mode="json"),
    }.items():
        (folder / f"{kind}.json").write_text(json.dumps(document, indent=1) + "\n", "utf-8")


def store_run(folder: Path) -> None:
    from starfray_agents.training.recipe import Recipe
    from starfray_agents.training.trainer import train

    train(Recipe(ruleset="trek", steps=1, rows=64, layers=[4]), folder)
    shutil.rmtree(folder / "tensorboard")  # Starfray never reads it, and it names the machine


def store_tournament(folder: Path) -> None:
    from starfray_agents import run_tournament

    sweep = {"ship": "anvil", "figure": "hull", "values": [1, 9], "against": "galaxy"}
    recipe = {
        "ruleset": "trek",
        "battles": 20,
        "ships": ["galaxy", "anvil"],
        "tactics": ["scripted", "random"],
        "forbid": {"aimed fire": ["aim_at"]},
        "sweeps": [sweep],
        "house_rules": {"one round": {"round_limit": 1}},
    }
    folder.mkdir()
    (folder / "recipe.json").write_text(json.dumps(recipe, indent=1) + "\n", "utf-8")
    run_tournament(folder / "recipe.json", folder, workers=1)
    (folder / "report.html").unlink()  # Starfray never reads it


if __name__ == "__main__":
    for chosen in sys.argv[1:] or starfray.rulesets():
        (SAMPLES / f"{chosen}.transcript.txt").write_text(transcript(chosen), "utf-8")
        if not (STORED / chosen).exists():
            store_files(chosen, STORED / chosen)
    if not (STORED / "run").exists():
        store_run(STORED / "run")
    if not (STORED / "tournament").exists():
        store_tournament(STORED / "tournament")
