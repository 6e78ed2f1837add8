"""Reading what users write: ships, stat blocks, scenarios and house rules."""
