"""Battles as pictures."""
