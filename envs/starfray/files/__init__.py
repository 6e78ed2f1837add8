"""What users write and what Starfray saves: ships, scenarios and positions."""
