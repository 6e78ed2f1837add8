"""Playing Trek: the scripted captains, and the odds that they go by."""
