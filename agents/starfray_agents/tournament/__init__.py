"""Tournaments: which ship beats which, with what tactic, and why.

A recipe becomes matchups (schedule.py), and each matchup a run of jobs (jobs.py) whose counts are
kept in a journal. Workers import only what a job needs, so nothing is imported here.
"""
