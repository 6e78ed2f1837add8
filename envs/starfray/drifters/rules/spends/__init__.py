"""Spending a check's Boons and Banes."""
