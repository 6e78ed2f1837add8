"""A tournament's page: its findings, grids and plots."""
