"""Docking, and the fight inside."""
