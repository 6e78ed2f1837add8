"""Playing d20: the scripted captains, and the odds that they go by."""
