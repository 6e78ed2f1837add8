"""Kits: a ruleset and its captains as a JavaScript package, which needs no Python."""
