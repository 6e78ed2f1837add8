"""Running the rules: the engine, set-ups, opponents, dictated dice, positions and narration."""
