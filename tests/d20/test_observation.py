"""The figures that an observation works out, against sums from the printed ones."""

import pytest

from tests.d20.table import PD, at, gun, hull, position
from tests.support import seen

# The plain hull hits its twin, of Defense 7, on a 10 or better: 11 times in 20.
BEAM = 0.55 * (45 - 30)  # 10d8, less hardness
COLLISION = 35 * 12 - 30  # 12d6 x 10 between light ships, less hardness


def test_each_weapon_is_weighed_against_the_best():
    twin_beams = gun("fusion_beam", 2, "fire_linked")  # 15d8
    battle = position(at(0, 10, hull(weapons=[gun("fusion_beam"), twin_beams])), at(2))
    linked = 0.55 * (67.5 - 30)
    assert seen(battle, "weapon_1.worth") == pytest.approx(1)
    assert seen(battle, "weapon_0.worth") == pytest.approx(BEAM / linked, abs=1e-3)
    assert seen(battle, "weapon_2.worth") == 0
    assert seen(battle, "focus.volley_harm") ** 2 == pytest.approx((BEAM + linked) / 800, 0.01)


def test_the_enemys_fire_is_weighed_against_what_is_left():
    battle = position(at(0, hit_points=[200]), at(2))
    assert seen(battle, "focus.shot_risk") ** 2 == pytest.approx(BEAM / 200, 0.01)
    assert not seen(battle, "focus.missiles")
    armed = hull(weapons=[gun("che_missile", missiles=8)])
    assert seen(position(at(0), at(2, 10, armed)), "focus.missiles")


def test_ramming_pays_only_the_ship_that_would_outlast_it():
    battle = position(at(0), at(2, hit_points=[COLLISION - 1]))
    left = 800 - COLLISION - COLLISION // 4
    assert seen(battle, "focus.ram_margin") == pytest.approx(left / 800, abs=1e-3)
    assert seen(battle, "focus.its_ram_margin") == -1
    guarded = position(at(0), at(2, 10, hull(defenses=PD), hit_points=[COLLISION - 1]))
    assert seen(guarded, "focus.ram_margin") < left / 800
