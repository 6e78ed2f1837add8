"""Intervals, ratings and equilibria, against answers worked out by hand or by simulation."""

import numpy as np
import pytest

from starfray_agents.matches.tally import score_of
from starfray_agents.tournament.statistics import (
    around,
    bradley_terry,
    circles,
    equilibrium,
    stands_out,
)
from starfray_agents.tournament.tables import crossing

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


def exact(scores):
    return scores, np.zeros_like(scores)


def elo_scores(ratings):
    ratings = np.array(ratings)
    return 1 / (1 + 10 ** ((ratings[None, :] - ratings[:, None]) / 400))


def simulated(chances, pairs, generator):
    """A round robin in which both battles of a pair always go the same way."""
    scores, errors = np.full(chances.shape, 0.5), np.zeros(chances.shape)
    for i, j in zip(*np.triu_indices(len(chances), 1), strict=True):
        won = generator.binomial(pairs, chances[i, j])
        score, errors[i, j] = score_of([pairs - won, 0, 0, 0, won])
        scores[i, j], scores[j, i] = score.value, 1 - score.value
    return scores, errors + errors.T


def test_pairs_that_go_one_way_have_wilsons_interval():
    """For 81 of 263, the textbook example, it is 0.2553 to 0.3662."""
    score, _ = score_of([182, 0, 0, 0, 81])
    assert score == pytest.approx((81 / 263, 0.2553, 0.3662), abs=1e-4)


def test_draws_narrow_an_interval_by_as_much_as_they_are_sure():
    """With no other result in 100, Wilson puts the share of others under 0.0370, so half of it."""
    assert score_of([0, 100, 0])[0] == pytest.approx((0.5, 0.4815, 0.5185), abs=1e-4)


def test_a_clean_sweep_still_has_an_interval():
    (score, low, high), _ = score_of([0, 0, 0, 0, 100])
    assert (score, high) == (1, 1)
    assert 0.95 < low < 0.97  # the rule of three gives 0.97


@pytest.mark.parametrize(
    "chances",
    [
        [0.09, 0, 0.42, 0, 0.49],  # independent battles
        [0.3, 0, 0, 0, 0.7],  # the seed decides both
        [0.01, 0, 0.9, 0, 0.09],  # the seat decides most
        [0.1, 0.3, 0.3, 0.2, 0.1],  # many draws
        [0, 0, 0.02, 0, 0.98],  # lopsided
    ],
)
def test_an_interval_covers_the_true_score_nineteen_times_in_twenty(chances):
    truth = np.dot(chances, [0, 0.25, 0.5, 0.75, 1])
    samples = np.random.default_rng(0).multinomial(100, chances, size=1000)
    intervals = [score_of(pairs)[0] for pairs in samples]
    assert np.mean([low <= truth <= high for _, low, high in intervals]) > 0.93


def test_ratings_recover_the_ones_that_made_the_scores():
    truth = [300, 100, -50, -350]
    assert bradley_terry(*exact(elo_scores(truth)), 1000).value == pytest.approx(truth, abs=0.01)


def test_two_ratings_have_the_interval_of_their_log_odds():
    """300 of 400 is a gap of 400 log10(3), and log odds have a variance of 1/300 + 1/100."""
    scores, error = np.array([[0.5, 0.75], [0.25, 0.5]]), (0.75 * 0.25 / 400) ** 0.5
    rating, low, high = bradley_terry(scores, error * (1 - np.eye(2)), 400)
    assert rating == pytest.approx([95.42, -95.42], abs=0.01)
    assert (high - low) / 2 == pytest.approx([19.66, 19.66], abs=0.01)


def test_rating_intervals_cover_the_truth_though_battles_come_in_pairs():
    truth, generator = np.array([200, 50, -50, -200]), np.random.default_rng(0)
    fits = [bradley_terry(*simulated(elo_scores(truth), 200, generator), 400) for _ in range(250)]
    assert 0.93 < np.mean([(fit.low <= truth) & (truth <= fit.high) for fit in fits]) < 0.975


def test_the_unbeaten_and_the_winless_have_ratings_in_the_largest_field():
    ladder = np.triu(np.ones((40, 40)), 1) + np.eye(40) / 2
    ratings = bradley_terry(ladder, 0.003 * (1 - np.eye(40)), 1000)
    assert np.isfinite(ratings).all()
    assert (np.diff(ratings.value) < 0).all()


def test_a_circle_has_level_ratings_and_an_even_mix():
    table = exact(0.5 + 0.3 * ROCK_PAPER_SCISSORS)
    assert bradley_terry(*table, 100).value == pytest.approx([0, 0, 0], abs=1e-6)
    assert equilibrium(*table).value == pytest.approx([1 / 3] * 3, abs=1e-6)
    assert circles(around(*table).low > 0.5) == [(0, 2, 1)]
    assert circles(around(table[0], np.full((3, 3), 0.2)).low > 0.5) == []


def test_in_a_lopsided_circle_each_share_goes_by_the_margin_between_the_other_two():
    margins = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert equilibrium(*exact(0.5 + margins)).value == pytest.approx(
        [3 / 6, 2 / 6, 1 / 6], abs=1e-5
    )


def test_the_well_drives_out_the_rock():
    """The well swallows rock and scissors, and paper covers it."""
    game = np.block([[ROCK_PAPER_SCISSORS, np.c_[[-1, 1, -1]]], [np.array([1, -1, 1, 0])]])
    assert equilibrium(*exact(0.5 + game / 2)).value == pytest.approx([0, *[1 / 3] * 3], abs=1e-5)


def test_twins_share_the_mix_and_noise_could_give_it_to_either():
    mix = equilibrium(elo_scores([100, 100, -200]), 0.01 * (1 - np.eye(3)))
    assert np.array(mix).T.tolist() == [[0.5, 0, 1], [0.5, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize("seed", range(10))
def test_nothing_beats_the_equilibrium(seed):
    generator = np.random.default_rng(seed)
    margins = np.triu(generator.uniform(-0.5, 0.5, [generator.integers(2, 9)] * 2), 1)
    scores = 0.5 + margins - margins.T
    mix = equilibrium(*exact(scores)).value
    assert mix.min() >= 0
    assert mix.sum() == pytest.approx(1, abs=1e-5)
    assert (scores @ mix).max() < 0.5 + 1e-5


def test_the_largest_of_many_figures_needs_more_than_its_interval_to_stand_out():
    """Among 20, the bar is 3.02 standard errors and not 1.96."""
    assert stands_out(around(2.0, 1), among=1)
    assert not stands_out(around(3.0, 1), among=20)
    assert stands_out(around(-3.05, 1), among=20)


def test_a_crossing_is_found_between_two_values():
    assert crossing([6, 2, 4], [0.9, 0.1, 0.3]) == pytest.approx(4 + 2 / 3)
    assert np.isnan(crossing([1, 2], [0.6, 0.7]))
    assert np.isnan(crossing(["3D", "4D"], [0.4, 0.6]))
