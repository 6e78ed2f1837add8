"""Escape, and what keeping out of the fight costs on points."""

import itertools

import pytest

from starfray import Battle
from tests.support import kinds, legal, play
from tests.trek.bridge import at, only, position, sheet, ship

MOVES, STICKS = (*[6] * 5, *[1] * 3), (*[1] * 5, *[6] * 3)
ADRIFT = {"maneuver_drive": 0}


def test_three_turns_far_away_allow_leaving():
    battle = position(at(2), at(6, ratings={"maneuver_drive": 0}))
    for _ in range(5):
        assert battle.decision == "turn"
        play(battle, "pass")
    assert (battle.ship, legal(battle)) == ("red_0", {"pass", "leave"})
    assert not any(battle.scripted_action("random") for _ in range(30))
    play(battle, "leave")
    assert (battle.ending, battle.reward("red"), battle.reward("blue")) == ("withdrew", -0.5, 0.5)


def test_coming_into_range_restarts_the_count():
    battle = position(at(2, turns_far=2), [at(9), at(5)])
    play(battle, "pass")
    assert (battle.ship, sheet(battle, "red_0")["turns_far"]) == ("blue_0", 0)


def test_being_caught_between_turns_restarts_the_count():
    battle = position(at(6), at(9))
    for _ in range(4):
        play(battle, "flee", *MOVES)
        play(battle, "pass")
        assert (battle.ship, sheet(battle, "red_0")["turns_far"]) == ("blue_0", 1)
        play(battle, "pursue", *MOVES)
        assert sheet(battle, "red_0")["turns_far"] == 0
        play(battle, "pass")


def test_being_towed_into_range_restarts_the_count():
    battle = position([at(4, towing="red_1"), at(5, towed_by="red_0", turns_far=2)], at(9))
    play(battle, "pursue", *MOVES)
    assert sheet(battle, "red_1")["turns_far"] == 0


def test_a_position_in_range_carries_no_count():
    battle = position(at(3, turns_far=2), at(6))
    play(battle, "flee", *MOVES)
    play(battle, "pass")
    assert (battle.ship, sheet(battle, "red_0")["turns_far"]) == ("blue_0", 1)


@pytest.mark.parametrize("setting", ["duel", "fleet", "escape"])
def test_leaving_is_offered_only_after_an_unbroken_absence(setting):
    offers = 0
    for seed in range(6):
        battle, away = Battle("trek", scenario=setting, rules={"round_limit": 8}, seed=seed), {}
        while not battle.done:
            ships = dict(zip(battle.ships, battle.state.ships, strict=False))
            for (key, one), other in itertools.product(ships.items(), ships.values()):
                if other.in_play and other.side != one.side and abs(other.place - one.place) < 4:
                    away[key] = 0
            if battle.decision == "leave":
                offers += 1
                assert away[battle.ship] >= 3
            wish = "flee" if battle.side == "red" else "pursue" if seed % 2 else "pass"
            order = wish if wish in legal(battle) else battle.legal_actions()[0]
            if battle.decision == "turn" and order in ("pass", 0):
                away[battle.ship] = away.get(battle.ship, 0) + 1
            battle.apply(order)
    assert offers


@pytest.mark.parametrize(
    ("state", "may_leave"),
    [
        ({"ratings": ADRIFT}, True),
        ({"ratings": {"warp_drive": 0}}, True),
        ({"ratings": only(hull=5)}, False),
        ({"towed_by": "red_1"}, False),
    ],
)
def test_leaving_needs_a_drive_and_no_tow(state, may_leave):
    tug = at(2, towing="red_0") if "towed_by" in state else at(2)
    battle = position([at(2, turns_far=2, **state), tug], at(9))
    play(battle, "pass")
    assert (battle.decision == "leave") is may_leave


def result(red, blue, *turns):
    """Red's reward at the limit, if it repeats these turns and blue sits still."""
    battle = position(red, blue, round=19)
    for orders in itertools.cycle(turns or [[]]):
        for order in orders:
            battle.apply(order, dice=MOVES if order in ("pursue", "flee") else [1] * 5 + [6] * 9)
        now = battle.round
        while not battle.done and battle.round == now:
            play(battle, "pass")
        if battle.done:
            assert battle.ending == "round_limit"
            return battle.reward("red")


FLEE, PURSUE, FIRE = ["flee"], ["pursue"], ["attack_enemy_0", "general_hit"]


@pytest.mark.parametrize(
    ("place", "turns", "reward"),
    [
        (6, [[]], 0),
        (6, [FLEE, PURSUE], 0),
        (5, [[], [], PURSUE, FLEE], 0),
        (6, [FLEE, FLEE, PURSUE, PURSUE], 0),
        (6, [[], [], PURSUE, FLEE], 0),  # a look into range wipes out no earlier turn
        (7, [[]], 0.5),
        (7, [FIRE + FLEE, PURSUE], 0.5),
    ],
)
def test_a_ship_that_kept_away_cannot_win_on_points(place, turns, reward):
    assert result(at(place), at(10, ratings=ADRIFT), *turns) == reward


def test_a_ship_adrift_is_not_keeping_away():
    assert result(at(2, ratings=ADRIFT), at(10, ratings=only(hull=5))) == 0.5


def test_a_ship_that_an_ally_holds_back_is_keeping_away():
    battle = position([at(2, towed_by="red_1", ratings=ADRIFT), at(2, towing="red_0")], at(9))
    play(battle, "pass")
    assert sheet(battle, "red_0")["turns_shy"] == 1


@pytest.mark.parametrize(
    ("boost", "dice", "shy"),
    [("pass", MOVES, 0), ("pass", STICKS, 1), ("auxiliary_1", (1, *STICKS), 0)],
)
def test_a_failed_pursuit_counts_only_with_all_the_power(boost, dice, shy):
    battle = position(at(2, auxiliary=1, turns_shy=2), at(9))
    play(battle, "pursue")
    play(battle, boost, *dice)
    assert ("keeps_away" in kinds(play(battle, "pass"))) == shy


@pytest.mark.parametrize(
    ("gap", "orders", "shy"),
    [(2, [], 1), (3, ["pursue"], 1), (0, ["pursue"], 1), (5, ["pursue"], 0), (2, ["uncloak"], 0)],
)
def test_lurking_under_a_cloak_is_keeping_away(gap, orders, shy):
    battle = position(at(4, ship("bird_of_prey"), cloaked=True), at(4 + gap))
    for order in (*orders, "pass"):
        battle.apply(order, dice=[6] * 4 + [1] * 3)
    assert sheet(battle, "red_0")["turns_shy"] == shy


@pytest.mark.parametrize(
    ("red_hull", "blue_hull", "round_", "rejoins"),
    [(5, 5, 27, True), (4, 5, 27, True), (5, 4, 27, False), (5, 5, 28, False)],
)
def test_rejoining_the_fight_needs_no_lead_and_time_for_an_answer(
    red_hull, blue_hull, round_, rejoins
):
    red = at(4, ratings={"hull": red_hull}, turns_shy=3, kept_away=True)
    battle = position(red, at(6, ratings={"hull": blue_hull}), round=round_)
    assert ("rejoins" in kinds(play(battle, "attack_enemy_0"))) is rejoins
    state = sheet(battle, "red_0")
    assert (state["turns_shy"], state["kept_away"]) == ((0, False) if rejoins else (3, True))


def test_cloaking_after_an_attack_is_not_keeping_away():
    battle = position(at(4, ship("bird_of_prey")), at(6))
    for order in (*FIRE, "cloak", "pass"):
        battle.apply(order, dice=[1] * 11)
    assert sheet(battle, "red_0")["turns_shy"] == 0


@pytest.mark.parametrize(
    ("red", "blue", "reward"),
    [(False, False, 0), (True, False, -0.5), (False, True, 0.5), (True, True, 0)],
)
def test_level_on_points_the_side_that_kept_away_loses(red, blue, reward):
    assert result(at(4, kept_away=red), at(6, kept_away=blue)) == reward


def test_a_ship_that_fled_has_no_excuse_until_it_is_back_in_range():
    battle = position(at(7), at(10, ratings=ADRIFT))
    turns = [("flee", MOVES), ("pursue", STICKS), ("pursue", MOVES)]
    for (order, dice), expected in zip(turns, [(True, 1), (True, 2), (False, 2)], strict=True):
        play(battle, order, *dice)
        while battle.ship != "blue_0":
            play(battle, "pass")
        state = sheet(battle, "red_0")
        assert (state["fled"], state["turns_shy"]) == expected
        play(battle, "pass")


def test_towing_a_hulk_out_of_range_does_not_shelter_it():
    battle = position([at(6, towing="red_1"), at(6, towed_by="red_0", ratings=ADRIFT)], at(9))
    play(battle, "flee", *MOVES)
    for order in ("release", "pass", "pass"):
        play(battle, order)
    assert sheet(battle, "red_1")["turns_shy"] == 1


def test_no_alternation_guards_a_lead_from_out_of_range():
    """Red leads, fires, and runs from a ship that cannot follow. Three turns are left to it."""
    turns = [(None, ()), *itertools.product(("flee", "pursue"), (MOVES, STICKS))]
    stayed_out = 0
    for plan in itertools.product(turns, repeat=3):
        battle, gaps = position(at(7), at(10, ratings=ADRIFT), round=27), []
        play(battle, "attack_enemy_0")
        play(battle, "general_hit", *[1] * 9)
        for order, dice in (("flee", MOVES), *plan):
            if order:
                play(battle, order, *dice)
            gaps.append(10 - battle.state.ships[0].place)
            now = battle.round
            while not battle.done and battle.round == now:
                play(battle, "pass")
        if min(gaps) > 3:
            stayed_out += 1
            assert battle.reward("red") == 0, plan
    assert stayed_out > 50
