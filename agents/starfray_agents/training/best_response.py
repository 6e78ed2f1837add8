"""The recipe for a best response: how badly can a frozen captain be beaten?"""

from __future__ import annotations

from typing import Any

from starfray_agents.captains.kinds import NetworkCaptain
from starfray_agents.captains.loading import load_captain
from starfray_agents.training.recipe import TUNING, Recipe

# A best response spends all that it has on the battles, and the score, by which it is judged.
MIRROR_DUELS: dict[str, Any] = {
    **dict.fromkeys(("scenario", "red", "blue", "minutes")),
    **{"duel_share": 1, "mirror_share": 1, "invented_share": 0, "contempt": 0},
}
# A captain file never names what is imported or read, and a response has the usual network.
NOT_KEPT = {"network", "init", "opponents", "control", "instruments"}


def best_response(ruleset: str, captain: str, **changes: Any) -> Recipe:
    """A trained captain's own recipe on half its decisions, or else the default one."""
    frozen = load_captain(ruleset, captain)
    table: dict[str, Any] = {"ruleset": ruleset, **MIRROR_DUELS}
    training = frozen.manifest.get("training", {}) if isinstance(frozen, NetworkCaptain) else {}
    if "recipe" in training and "steps" in training:
        own = Recipe.parse(training["recipe"], captain)
        kept = own.model_dump(exclude=NOT_KEPT | (TUNING.keys() if own.init else set()))
        table = kept | table | {"steps": (training["steps"] + 1) // 2}
    return Recipe.parse(table | {"rival": captain}, captain).changed(**changes)
