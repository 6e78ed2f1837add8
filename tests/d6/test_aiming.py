"""Aiming and combined fire."""

import pytest

from starfray import Battle
from tests.d6.cockpit import (
    at,
    declare,
    faces,
    fire,
    fly,
    gun,
    position,
    sheet,
    ship,
    steer,
    told,
)
from tests.support import kinds, legal, play, pools, seen

AIM, FIRE = "aim_enemy_0", "fire_0_enemy_0"
HULK = at(9, speed="stopped", drives_out=True)  # it faces away, and neither moves nor dodges
OTHER = at(9, 3, speed="stopped", drives_out=True)


def still(figures=None, blue=HULK):
    return position(at(0, 0, figures, speed="stopped"), blue)


def next_turn(battle):
    while battle.ship != "red_0" or battle.decision != "speed":
        battle.apply(battle.legal_actions()[0])
    return battle


def aimed(battle, rounds=1):
    for _ in range(rounds):
        battle.apply("speed_stopped")
        battle.apply(AIM)
        next_turn(battle)
    return battle


def shot_dice(battle, target=0):
    """The shot misses, and the faces left over serve whatever comes next."""
    battle.apply(f"fire_0_enemy_{target}", dice=[2, *[1] * 7, *[2, 3, 4, 5, 5] * 6])
    return dict(pools(battle.events(latest=True)))["gunnery"]


@pytest.mark.parametrize(
    ("rounds", "bonus"), [(0, 0), (1, 1), (2, 1), (3, 2), (6, 2), (7, 3), (15, 3)]
)
def test_each_doubling_of_the_time_adds_a_die_up_to_three(rounds, bonus):
    battle = declare(aimed(still(), rounds), "stopped", 1)
    assert shot_dice(battle) == 5 + bonus


def test_an_aim_serves_one_shot_at_its_own_target():
    battle = declare(aimed(still(blue=[HULK, OTHER])), "stopped", 2)
    assert seen(battle, "enemy_0.hit_chance_0") > seen(battle, "enemy_1.hit_chance_0")
    assert shot_dice(battle.copy(), target=1) == 4
    assert shot_dice(battle) == 5
    assert shot_dice(battle) == 4


def test_an_aim_lapses_in_a_round_that_is_not_spent_on_it():
    battle = next_turn(declare(aimed(still()), "stopped"))
    assert shot_dice(declare(battle, "stopped", 1)) == 5


def test_aiming_needs_an_idle_hand_and_a_target_in_the_sights():
    def may_aim(speed, blue=HULK):
        battle = position(at(0, speed="cautious"), blue)
        battle.apply(f"speed_{speed}")
        return AIM in legal(battle)

    assert (may_aim("stopped"), may_aim("cautious"), may_aim("cruising")) == (True, True, False)
    assert (may_aim("cautious", at(-9)), may_aim("cautious", at(27))) == (False, False)


@pytest.mark.parametrize(
    ("last", "dice", "rounds"), [("pass", [], 1), ("turn_left_90", [4] * 5, 0)]
)
def test_a_pilot_keeps_an_aim_through_a_free_move_alone(last, dice, rounds):
    battle = position(at(0, speed="cautious"), at(20))
    battle.apply("speed_cautious")
    battle.apply(AIM)
    steer(battle, *dice, course="turn_right_45", last=last)
    assert sum(aim["rounds"] for aim in sheet(battle)["aims"]) == rounds


def test_gunners_aim_while_the_pilot_flies():
    battle = position(
        at(0, 0, ship(gun(own_gunners=True))), at(24, speed="stopped", drives_out=True)
    )
    fly(battle, "cruising")
    battle.apply(AIM)
    assert told(battle.events(latest=True), "takes_aim") == {"station": "gunner", "dice": 1}
    fly(next_turn(battle), "cruising")
    battle.apply("declare_1")
    assert shot_dice(battle) == 6


def test_being_shot_at_spoils_an_aim_and_bars_one_for_the_round():
    aimer = at(9, speed="stopped", heading=180, aims=[{"target": "red_0", "rounds": 3}])
    battle = position(at(0, speed="stopped", drives_out=True), aimer)
    battle.apply("declare_1")
    fire(battle, *faces(5, 6))
    battle.apply("speed_stopped")
    assert AIM not in legal(battle)
    battle.apply("declare_1")
    assert shot_dice(battle) == 5


def volley(guns, command="8D", actions=1, **changes):
    """The gunners have been told to fire. The command difficulty is 8."""
    skills = {"mechanical": "4D", "perception": "3D", "command": command}
    battery = gun(own_gunners=True, guns={"front": guns}, **changes)
    battle = declare(
        position(at(0, 0, ship(battery, skills=skills), speed="stopped"), [HULK, at(-99)]),
        "stopped",
    )
    battle.apply(f"declare_{actions}")
    return battle


def combining(*arguments, **changes):
    battle = volley(*arguments, **changes)
    battle.apply(FIRE)
    return battle


def test_combined_guns_make_one_shot_with_a_pip_for_each():
    """Eight gunners earn 2D+2, of which these put 1D on hitting."""
    battle = combining(8)
    assert legal(battle) == {"pass", *(f"combine_{pips}" for pips in range(9))}
    events = play(battle, "combine_3", *[2] * 8, *[3] * 6, *[2] * 6, *[5] * 3)
    assert pools(events) == [("command", 8), ("gunnery", 5 + 1), ("damage", 5 + 1), ("hull", 3)]
    assert [event.text[-4:] for event in events if event.kind == "roll"][2] == " 14."


@pytest.mark.parametrize(("total", "pips"), [(10, 8), (9, 5), (8, 2), (7, 0)])
def test_each_point_of_failure_takes_a_die_from_the_bonus(total, pips):
    saved = combining(8).to_dict()
    saved["difficulty"]["easy"] = 10
    battle = Battle.from_dict(saved)
    dice = {
        10: [3] + [1] * 7,
        9: [2] + [1] * 7,
        8: [1, 6, 2] + [1] * 4 + [2],
        7: [1, 6, 2] + [1] * 5,
    }
    events = play(battle, "combine_0", *dice[total], *faces(5, 6))
    assert told(events, "combines")["pips"] == pips


def test_a_leader_directs_a_gunner_for_each_die_of_command_or_perception():
    group = [*faces(3, 12), *faces(5, 6)]
    events = play(combining(7, command=None), "combine_0", *group, *group, *faces(5, 6))
    assert pools(events) == [("command", 3), ("gunnery", 5)] * 2 + [("gunnery", 5)]


def test_gunners_who_combine_take_no_other_action():
    assert "combines" not in kinds(play(volley(2, actions=2), FIRE, *faces(4, 5) * 2))


def test_every_gun_that_combines_spends_its_ammunition():
    battle = combining(4, ammunition=9)
    battle.apply("pass")
    play(battle, "combine_0", *[2] * 8, *faces(5, 6))
    assert sheet(battle)["batteries"][0]["ammunition"] == 5


def test_combined_tractor_beams_pull_harder():
    events = play(combining(3, kind="tractor"), "combine_0", *[2] * 8, *[3] * 5, *[2] * 6, *[5] * 3)
    assert pools(events)[2] == ("beam", 5 + 1)
