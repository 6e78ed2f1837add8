"""Battles for people: fights against a captain, frames, animations and the terminal."""
