"""Joust: the smallest whole ruleset. Importing this package registers it."""

import starfray

starfray.register("joust", "joust.game:RULESET")
