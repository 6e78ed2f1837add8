"""Playing D6: the scripted captains, and the odds that they go by."""
