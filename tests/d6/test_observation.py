"""What an observation makes of a ship's shots, against exact odds."""

import pytest
from icepool import d6

from tests.d6.cockpit import at, gun, position, ship
from tests.support import seen


def reaches(dice, number):
    """With the Wild Die: a 6 is rolled again, and a 1 is dropped with the highest other die."""

    def total(wild):
        if wild == 1:
            return d6.pool(dice - 1).lowest(dice - 2).sum() if dice > 2 else 0
        return (dice - 1) @ d6 + (6 + d6.explode(depth=12) if wild == 6 else wild)

    return float((d6.map(total) >= number).mean()) if dice else 0


def declaring(figures, x):
    """Against a frozen ship, which cannot dodge. At cautious speed the move is free."""
    battle = position(at(0, 0, figures), at(x, frozen=2))
    battle.apply("speed_cautious")
    return battle


def test_each_number_of_shots_is_weighed_against_the_best():
    battle = declaring(ship(), 3)  # 5D to hit at short range, which is Easy: 8
    hits = [count * reaches(6 - count, 8) for count in range(1, 6)]
    found = [seen(battle, f"declared_worth_{index}") for index in range(5)]
    assert found == pytest.approx([each / max(hits) for each in hits], abs=1e-3)


def test_the_weapon_that_hits_more_often_is_worth_more():
    battle = declaring(ship(gun(fire_control="0D"), gun(fire_control="3D")), 10)  # Moderate: 13
    assert seen(battle, "own.weapon_1.worth") == seen(battle, "enemy_0.worth") == 1
    share = reaches(4, 13) / reaches(7, 13)
    assert seen(battle, "own.weapon_0.worth") == pytest.approx(share, abs=1e-3)


@pytest.mark.parametrize(("x", "has_shot", "must_close"), [(20, 1, 0), (-20, 1, 1), (90, 0, 0)])
def test_a_shot_may_have_to_wait_for_the_move(x, has_shot, must_close):
    battle = declaring(ship(), x)
    assert (seen(battle, "best_shot") > 0, seen(battle, "must_close")) == (has_shot, must_close)
