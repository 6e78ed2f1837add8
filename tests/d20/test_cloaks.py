"""Cloaking screens: what they hide, and what gives them away."""

import numpy as np
import pytest

from starfray import Battle
from starfray.core import hooks
from starfray.core.names import SIDES
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from tests.d20.table import (
    PD,
    RULESET,
    at,
    boat,
    cruiser,
    do,
    gun,
    hazard,
    hp,
    hull,
    position,
    shot,
    square,
)
from tests.support import kinds, legal, play, pools, seen

CLOAK = ["cloaking_screen"]
GHOST = hull(defenses=CLOAK)
SOWER = cruiser(minelayer={"warhead": "fusion", "mines": 8, "defenses": CLOAK})
HUNTER = hull(grapplers=True, tractor_beam=True, sensor_class=6, defenses=PD)


def given_to(battle, side):
    """All that a side is shown, and at its own decision offered and advised."""
    lens = Lens(RULESET, SIDES.index(side), (960, 640))
    given = [battle.observation(key).tolist() for key in battle.ships if key.startswith(side)]
    given += [lens.frame(battle.state)]
    if battle.side == side:
        given += [
            prompt_for(battle, lens.size),
            *(battle.scripted_action(t.key) for t in RULESET.tactics),
        ]
    return given


def test_a_hidden_ships_square_changes_nothing_that_its_enemy_is_given():
    rock = [hazard("asteroid", 12, size="colossal")]
    big = cruiser(defenses=[*CLOAK, *PD])
    one, *others = (
        position([at(5, 10, HUNTER), at(5, 14)], [at(x, y, big), at(20)], hazards=rock)
        for x, y in ((8, 10), (15, 10), (38, 0), (0, 26))
    )
    assert (seen(one, "enemy_0.hidden"), seen(one, "enemy_0.distance")) == (1, 0)
    for other in others:
        assert given_to(other, "red") == given_to(one, "red")
        assert given_to(other, "blue") != given_to(one, "blue")


def test_a_hidden_ship_gives_no_cover():
    for defenses, defense in (([], 7 + 10), (CLOAK, 7)):
        battle = position(at(5), [at(8, 10, cruiser(defenses=defenses)), at(11, 11)])
        assert shot(do(battle, "fire_0"), "target_enemy_1")[1] == defense


def test_a_hidden_ship_cannot_be_rammed_seized_or_steered_for():
    ends = set()
    for x, y in ((8, 10), (7, 6), (3, 14)):
        battle = position(at(5, 10, HUNTER), at(x, y, GHOST, last_seen={"x": 5, "y": 20}))
        assert not {"ram", "grapple", "tractor", "feint"} & legal(battle)
        assert seen(battle, "focus.last_seen.right") == 10
        ends.add(square(do(battle, "close"), "red_0"))
    assert ends == {(5, 16)}


def test_a_cloak_beside_a_ship_is_found_once_that_ship_has_stopped():
    battle = do(position(at(5), at(12, 10, hull(defenses=[*CLOAK, *PD]))), "move", "run_ahead")
    assert seen(battle, "enemy_0.hidden", "red") == 1
    assert pools(play(battle.copy(), "fire_0", 1)) == [("guess", 1)]
    assert seen(do(battle, "pass"), "enemy_0.distance", "red") == 1
    do(battle, "pass", "shift", "step_back")
    assert seen(battle, "enemy_0.distance", "red") == 2  # it has not moved since


def test_a_cloak_that_has_fired_stays_located_until_it_moves():
    battle = position(at(5, 10, GHOST), at(12))
    assert "located" in kinds(play(battle, "fire_0", 1))
    do(battle, "pass", "pass", "pass")
    assert pools(play(battle.copy(), "fire_0", 1)) == [("attack", 1)]
    do(battle, "pass", "open", "pass")
    assert pools(play(battle.copy(), "fire_0", 3)) == [("guess", 1)]
    assert seen(battle, "focus.last_seen.ahead") == 7


def test_a_right_guess_locates_the_ship_even_out_of_reach():
    short = hull(weapons=[gun("fusion_beam")])  # 60 squares at most
    battle = position(at(0, 10, short), at(70, 10, GHOST), width=80)
    assert kinds(play(battle, "fire_0", 4)) == ["fires_blind", "located", "miss"]
    assert seen(battle, "enemy_0.hidden", "red") == 0


def test_a_hidden_move_is_told_only_to_its_own_side_and_triggers_nothing():
    watcher = at(20, stance={"readied": "attack_on_move"})
    battle = do(position(at(5, 10, GHOST), watcher), "move", "run_ahead")
    assert "(11, 10)" in battle.narrate("red") and "(11, 10)" not in battle.narrate("blue")


@pytest.mark.parametrize("order", ["ram", "grapple"])
def test_a_located_cloak_keeps_its_miss_chance_against_rams_and_grapplers(order):
    battle = position(at(5, 10, hull(grapplers=True)), at(6, 10, GHOST))
    assert not {"collides", "seizes"} & set(kinds(play(battle.copy(), order, 20, 50)))
    assert {"collides", "seizes"} & set(kinds(play(battle, order, 20, 51)))


def test_hazards_and_blasts_give_a_cloak_away():
    rock = [hazard("iceball", 6, size="large")]
    battle = do(position(at(5, 10, GHOST), at(20), hazards=rock), "move")
    assert "located" in kinds(play(battle, "step_ahead", 20))
    bomb = at(5, 10, cruiser(defenses=["self_destruct"]), turn={"attack_left": True, "moved": True})
    battle = position([bomb, at(0)], at(7, 10, GHOST))
    assert "located" in kinds(play(battle, "self_destruct", 1))


def test_a_cloaked_mine_is_unseen_until_it_is_found():
    one, other = (
        position(at(5, 10, HUNTER), at(30, 10, SOWER), mines=[mine]) for mine in ((9, 10), (2, 20))
    )
    assert given_to(one, "red") == given_to(other, "red")
    blundered = one.copy()
    play(blundered, "close", 1)
    assert hp(blundered, "red_0") == 800 - (275 - 30)
    play(one, "scan_mines", 11)
    assert seen(do(one, "pass", "pass"), "mine_0.ahead") == 4


def test_where_a_cloaked_mine_is_laid_is_told_only_to_its_own_side():
    battle = do(position(at(5, 10, SOWER), at(20)), "lay_mine", "pass")
    assert "lays_mine" in kinds(battle.events("red"))
    assert "lays_mine" not in kinds(battle.events("blue"))


def redrawn(battle, side, seed):
    twin = battle.copy(seed=seed)
    hooks.redraw_hidden(twin.state, SIDES.index(side))
    return twin


def test_each_secret_is_redrawn_and_nothing_else_is():
    sown = do(position([at(5, 10, SOWER), at(9, 20, GHOST)], at(20, 10, GHOST)), "lay_mine", "pass")
    twins = [redrawn(sown, "blue", seed) for seed in range(40)]
    mines = {(twin.state.mines[0].x, twin.state.mines[0].y) for twin in twins}
    assert mines == {(5, 10), (5, 11), (6, 10), (6, 11)}
    assert len({square(twin, "red_1") for twin in twins}) > 20
    assert {(square(twin, "red_0"), square(twin, "blue_0")) for twin in twins} == {
        ((5, 10), (20, 10))
    }


def test_redrawing_changes_nothing_for_a_side_all_through_a_battle():
    fleet = [
        SOWER | {"defenses": [*CLOAK, *PD], "sensor_class": 6, "tractor_beam": True},
        boat(defenses=CLOAK, wing=2, weapons=[gun("needle_driver")]),
        HUNTER,
    ]
    battle, secrets = Battle("d20", scenario="fleet", red=fleet, blue=fleet, seed=3), 0
    for step in range(400):
        if battle.done:
            break
        if step % 8 == 0:
            side = battle.side
            twin = redrawn(battle, side, step)
            twin.state.dice = battle.state.dice
            secrets += twin.to_dict() != battle.to_dict()
            same, twin = Battle.from_dict(battle.to_dict()), Battle.from_dict(twin.to_dict())
            np.testing.assert_array_equal(twin.action_mask(), same.action_mask())
            assert given_to(twin, side) == given_to(same, side)
        battle.apply(battle.scripted_action("random"))
    assert secrets > 10
