"""Battles as words and pictures."""
