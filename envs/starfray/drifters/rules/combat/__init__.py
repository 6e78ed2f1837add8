"""Weapons against defenses, and the damage that follows."""
