"""Large battles, how battles end, and the printed ships."""

from itertools import chain

import pytest

from starfray import Battle
from tests.drifters.bridge import (
    LONG,
    ROSTER,
    at,
    both,
    duel,
    gap,
    gun,
    idle,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import legal

LED = ship(crew=["helm", "mount_0", "captain"])


def line(strength, starting=None, scales=(), **gun):
    ships = [{"scale": scale, **gun} for scale in scales]
    return {"starting_strength": starting or strength, "strength": strength, "ships": ships}


def between(red, blue, target=None):
    """A large battle, with blue's ship to take the last turn of the round."""
    battle = position(at(0, LED), target or at(2, LED), lines=[red, blue])
    idle(battle)
    return battle


def strengths(battle):
    return tuple(side.strength for side in battle.state.lines)


def test_battle_strength_totals_scale_with_small_craft_in_fours():
    lines = {"red_line": ["rookery", *["sandfly"] * 7], "blue_line": ["cm_440", "quillback"]}
    assert strengths(Battle("drifters", scenario={"name": "Lines", **lines}, seed=0)) == (9, 7)
    assert strengths(Battle("drifters", scenario="large_battle", seed=0)) == (20, 20)


@pytest.mark.parametrize(
    ("red", "blue", "trials"),
    [(20, 20, (2, 2)), (29, 20, (2, 2)), (30, 20, (1, 3)), (59, 20, (1, 3)), (60, 20, (1, 4))],
)
def test_the_battle_check_compares_strengths_and_a_tie_costs_two(red, blue, trials):
    battle = between(line(red), line(blue))
    turn(battle, "", *(f"2M1A v {count}T = 1S" for count in trials))
    assert strengths(battle) == (red - 2, blue - 2)


def test_the_loser_gives_up_three_times_the_margin_and_takes_stray_fire():
    battle = between(
        line(20, scales=(6, 4), damage=5, pierce=1),
        line(20, scales=(4, 3, 7)),
        at(2, LED | {"armor": 2}),
    )
    turn(battle, "", "2M1A v 2T = 2S", "2M1A v 2T = -1S")
    assert (battle.side, legal(battle)) == ("red", {"pass", "knock_out_0", "knock_out_1"})
    turn(battle, "knock_out_0", "3A v 2T = 2S")
    assert (strengths(battle), both(battle, "hull_damage")) == ((20, 14), (0, 5))
    assert [each.scale for each in battle.state.lines[1].ships[:3]] == [0, 3, 7]


@pytest.mark.parametrize(("no_crit", "count"), [(False, 1), (True, 0)])
def test_stray_fire_is_critical_on_a_ship_out_of_control(no_crit, count):
    red = line(20, scales=(4,), damage=5, no_crit=no_crit)
    battle = between(red, line(20), at(2, LED, system_damage=12))
    turn(battle, "", "2M1A v 2T = 1S", "2M1A v 2T = 0S", "3A v 2T = 1S", *[1] * count)
    assert (both(battle, "hull_damage"), both(battle, "critical_count")) == ((0, 5), (0, count))


def test_evading_hinders_stray_fire():
    battle = between(line(20, scales=(4,), damage=5), line(20))
    checks = "2M1A v 2T = 1S", "2M1A v 2T = 0S"
    turn(battle, "evade", "2M1A v 2T = 1S", *checks, "3A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 5)


def test_a_crews_kill_weakens_the_line_and_meets_the_objective():
    battle = position(at(0, LED), [at(2, hull_damage=29), at(5, LED)], lines=[line(20), line(20)])
    turn(battle, "fire against_enemy_0", "2M1A v 2T = 1S")
    assert strengths(battle) == (20, 16)
    turn(battle, "", "2M1A 1+d v 2T = 0S", "2M1A v 2T = 0S")


@pytest.mark.parametrize(("net", "ending"), [(1, None), (0, "line_broken")])
def test_a_line_at_half_strength_must_rally(net, ending):
    battle = between(line(13, 20), line(12, 20))
    turn(battle, "", "2M1A v 2T = 0S", "2M1A v 2T = 0S", f"2M1A v 3T = {net}S")
    assert (battle.ending, battle.reward("red")) == (ending, 1 - net)


def test_a_line_at_nothing_is_broken():
    battle = between(line(2), line(2))
    turn(battle, "", "2M1A v 2T = 0S", "2M1A v 2T = 0S")
    assert (battle.ending, battle.winner) == ("line_broken", None)


def test_the_round_limit_goes_by_share_of_strength():
    big = at(2, ship(hull_points=72), hull_damage=10)
    battle = position(at(0, hull_damage=4, system_damage=2), big, round_limit=1)
    idle(battle, 2)
    assert (battle.ending, battle.reward("blue")) == ("round_limit", 0.5)


def test_red_fails_a_task_that_the_round_limit_finds_undone():
    battle = position(at(0), at(2, hull_damage=20), round_limit=1, terms={"goal": "capture"})
    idle(battle, 2)
    assert battle.reward("red") == -0.5


def test_destroying_the_prize_loses():
    battle = position(at(0), at(2, hull_damage=29), terms={"goal": "capture"})
    turn(battle, "fire", "2M1A v 2T = 1S")
    assert (battle.ending, battle.reward("red")) == ("prize_lost", -1)


def last_legs(place, figures=None, **state):
    return at(place, figures, hull_damage=29, **state)


def drifting_in(side):
    adrift = last_legs(
        1 if side == "blue" else -1, drifting=True, heading=-1 if side == "blue" else 1
    )
    return (adrift, last_legs(0)) if side == "red" else (last_legs(0), adrift)


def collared(side):
    red = last_legs(0, docked_with="blue_0", fitted_collar=side == "blue")
    return red, last_legs(0, docked_with="red_0", fitted_collar=side == "red")


BLASTER = ship(gun(blast=3))


@pytest.mark.parametrize("goal", ["fight", "escape", "capture", "landing"])
@pytest.mark.parametrize("side", ["red", "blue"])
@pytest.mark.parametrize(
    ("ships", "orders", "roll"),
    [
        (lambda side: (last_legs(0), last_legs(0)), "ram", "2M1A v 2P1T = 1S"),
        (
            lambda side: (last_legs(0, BLASTER), last_legs(0, BLASTER)),
            "fire spend_blast",
            "2M1A v 1T = 1S 2Bo",
        ),
        (collared, "break_1", "2M1A v 2P1T = 1S"),
        (drifting_in, "", "2M1A v 3T = 0S"),
    ],
)
def test_the_side_that_wrecks_both_ships_loses(ships, orders, roll, side, goal):
    battle = position(*ships(side), terms={"goal": goal})
    idle(battle, side == "blue" or not orders)
    events = turn(battle, orders, roll)
    assert (both(battle, "in_play"), battle.reward(side)) == ((False, False), -1)
    assert [event.text for event in events if event.kind == "to_blame"] == [
        f"No ship is left, and that is the doing of {side}."
    ]


def test_a_blast_that_comes_round_again_is_still_its_firers_doing():
    battle = position(last_legs(0, ship(gun(blast=3, tags=["tracking"]))), last_legs(0))
    turn(battle, "fire", "2M1A v 1T = 0S")
    idle(battle, 2)
    turn(battle, "spend_blast", "2M1A v 1T = 1S 2Bo")
    assert (both(battle, "in_play"), battle.reward("red")) == ((False, False), -1)


def test_blame_lapses_and_two_ships_that_burn_out_together_draw():
    burning = {"hazards": {"fire": "active"}}
    battle = position(at(0, hull_damage=26, **burning), at(0, hull_damage=22, **burning))
    turn(battle, "ram", "2M1A v 2P1T = 1S")
    idle(battle)
    assert (battle.ending, battle.winner) == ("destroyed", None)


def test_a_prize_that_wrecks_itself_forfeits():
    battle = position(at(0), last_legs(0), terms={"goal": "capture"})
    idle(battle)
    turn(battle, "ram", "2M1A v 2P1T = 1S")
    assert (battle.ending, battle.reward("blue")) == ("collision", -1)


@pytest.mark.parametrize(
    ("red", "blue", "winner"),
    [
        (["break_1"] * 5, ["advance_1"] * 5, "blue"),
        (["advance_1", "break_1"] * 2 + ["advance_1"], ["fire"] * 5, "blue"),
        (["advance_1", "", "", "", ""], ["fire"] * 5, "red"),
        (["", "", "", "", "fire"], ["fire"] * 5, "blue"),
        (["fire"] * 5, ["fire"] * 5, "red"),
        ([""] * 5, [""] * 5, "red"),
    ],
)
def test_a_side_that_hangs_back_cannot_win_on_points(red, blue, winner):
    battle = position(at(0), at(3, hull_damage=10), round_limit=5)
    for orders in chain.from_iterable(zip(red, blue, strict=True)):
        pool = "2M1A v 3T" if gap(battle) == LONG else "2M1A v 2T"
        turn(battle, orders, *[f"{pool} = 0S"] * (orders == "fire"))
    assert (battle.ending, battle.reward(winner)) == ("round_limit", 0.5)


def test_the_winning_side_names_the_ship_that_takes_stray_fire():
    battle = position(
        at(0, LED), [at(2, LED), at(2)], lines=[line(20, scales=(4,), damage=5), line(20)]
    )
    idle(battle)
    turn(battle, "this_ship")
    turn(battle, "against_enemy_1", "2M1A v 2T = 1S", "2M1A v 2T = 0S", "3A v 2T = 1S")
    assert [sheet(battle, key)["hull_damage"] for key in ("blue_0", "blue_1")] == [0, 5]


def test_stray_fire_comes_from_the_gun_that_hurts_most():
    guns = [{"scale": 4, "damage": 6}, {"scale": 4, "damage": 5, "pierce": 3}]
    battle = between(line(20) | {"ships": guns}, line(20), at(2, LED | {"armor": 3}))
    turn(battle, "", "2M1A v 2T = 1S", "2M1A v 2T = 0S", "3A v 2T = 1S")
    assert both(battle, "hull_damage") == (0, 5)


def test_no_ship_of_the_roster_wrecks_its_twin_with_one_ram():
    for key, figures in ROSTER.items():
        force = (figures.ram or figures.scale) + figures.speed - figures.armor
        assert force < figures.hull_points, key


def test_abandoning_ship():
    assert "abandon" not in legal(duel())
    battle = position(at(0, hull_damage=15), at(2))
    turn(battle, "abandon")
    assert (sheet(battle)["fate"], battle.reward("red")) == ("abandoned", -1)


def test_the_printed_ships():
    def figures(key, *names):
        return [getattr(ROSTER[key], name) for name in ("speed", "handling", "armor", *names)]

    more = "deflection", "aft_deflection", "hull_points", "dissipation"
    assert figures("ember_drift", *more, "heat_threshold") == [3, 0, 1, 0, 0, 18, 2, 10]
    assert figures("cm_440", *more) == [4, 0, 3, 0, 0, 22, 2]
    assert figures("kr_41", "hull_points", "system_points") == [3, -1, 2, 22, 13]
    guns = [ROSTER[key].mounts[0] for key in ("ember_drift", "cm_440")]
    assert [
        (g.damage, g.min_range.key, g.max_range.key, g.crit, g.pierce, g.heat) for g in guns
    ] == [
        (4, "short", "medium", 4, 1, 1),
        (5, "medium", "long", 3, 1, 1),
    ]
    assert len(ROSTER) == 10
