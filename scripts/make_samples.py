"""Write the transcripts that the tests compare with: make_samples.py [RULESET ...]."""

import sys
from pathlib import Path

import starfray
from starfray.render.narration import transcript as tell

SAMPLES = Path(__file__).parents[1] / "tests" / "samples"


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


if __name__ == "__main__":
    for ruleset in sys.argv[1:] or starfray.rulesets():
        (SAMPLES / f"{ruleset}.transcript.txt").write_text(transcript(ruleset), "utf-8")
