"""Self-play training and export. All but its recipes and curriculum need the `train` extra."""
