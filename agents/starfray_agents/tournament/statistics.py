"""Ratings, equilibria and what stands out.

A table of `scores` has each row's score against each column, and `errors` their standard errors.
"""

from __future__ import annotations

from itertools import combinations
from statistics import NormalDist
from typing import Any

import choix
import numpy as np
from scipy import optimize, sparse

from starfray.runtime.seeds import generator_for
from starfray_agents.matches.tally import Z_95, Estimate

ELO = 400 / np.log(10)  # points for each unit of log-odds
SUREST = 0.999  # a rating reads no score as more lopsided, so that the unbeaten have one too
REDRAWS = 200  # of a table within its errors, for the intervals of its equilibrium


def around(value: Any, error: Any, least: float = -np.inf, most: float = np.inf) -> Estimate:
    return Estimate(value, *(np.clip(value + z * error, least, most) for z in (-Z_95, Z_95)))


def against_the_field(scores: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's mean score against the others, and its standard error."""
    others = len(scores) - 1
    return (scores.sum(axis=1) - 0.5) / others, np.sqrt((errors**2).sum(axis=1)) / others


def bradley_terry(scores: np.ndarray, errors: np.ndarray, battles: int) -> Estimate:
    """Ratings on the Elo scale, about a mean of 0, from a round robin of `battles` a matchup.

    The intervals carry each score's own error through the fit (a sandwich estimate), so they hold
    for paired seeds, for draws, and for matchups that no ratings can explain.
    """
    others = ~np.eye(len(scores), dtype=bool)
    read = np.clip(scores, 1 - SUREST, SUREST) * others
    strengths = choix.ilsr_pairwise_dense(read, max_iter=10_000, tol=1e-7)
    expected = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
    # At worst, a pair tells as much as one battle does.
    variances = np.minimum(errors**2, read * (1 - read) / (battles / 2))
    leverage = np.linalg.pinv(_laplacian(expected * (1 - expected) * others), 1e-12)
    covariance = leverage @ _laplacian(variances) @ leverage
    return around(ELO * strengths, ELO * np.sqrt(covariance.diagonal().clip(0)))


def _laplacian(weights: np.ndarray) -> np.ndarray:
    return np.diag(weights.sum(axis=1)) - weights


def equilibrium(scores: np.ndarray, errors: np.ndarray) -> Estimate:
    """The mix of rows that no row beats. Of several such, the one whose largest share is least."""
    noise = np.triu(generator_for(0).normal(size=(REDRAWS, *scores.shape)) * errors)
    redrawn = np.clip(scores + noise - noise.transpose(0, 2, 1), 0, 1)
    mixes = _unbeaten_mixes(np.concatenate([[scores], redrawn]))
    low, high = np.quantile(mixes, [0.025, 0.975], axis=0)
    return Estimate(mixes[0], np.minimum(low, mixes[0]), np.maximum(high, mixes[0]))


def _unbeaten_mixes(tables: np.ndarray) -> np.ndarray:
    """One linear programme for all the tables. Each has its shares, and then their ceiling."""
    count, size = tables.shape[:2]
    under_ceiling = np.c_[np.eye(size), -np.ones(size)]
    limits = [np.r_[np.c_[table - 0.5, np.zeros(size)], under_ceiling] for table in tables]
    is_share = np.r_[np.ones(size), 0]
    solution = optimize.linprog(
        np.tile(1 - is_share, count),
        A_ub=sparse.block_diag(limits),
        b_ub=np.zeros(2 * size * count),
        A_eq=sparse.kron(sparse.eye(count), is_share[None]),
        b_eq=np.ones(count),
    )
    return solution.x.reshape(count, -1)[:, :size].round(6) + 0.0


def stands_out(estimate: Estimate, among: int) -> bool:
    """Whether the most extreme of so many figures is clearly not 0, by Bonferroni's correction."""
    value, low, high = estimate
    error = (value - low if value > 0 else high - value) / Z_95
    return bool(abs(value) > error * NormalDist().inv_cdf(1 - 0.025 / among))


def circles(beats: np.ndarray) -> list[tuple[int, int, int]]:
    """Every three rows of which each beats the next, and the last the first."""
    turns = (
        way for a, b, c in combinations(range(len(beats)), 3) for way in ((a, b, c), (a, c, b))
    )
    return [(a, b, c) for a, b, c in turns if beats[a, b] and beats[b, c] and beats[c, a]]
