"""What a side is not told of the ships that it has yet to find or make out."""

import pytest

from starfray import Battle
from starfray.core import hooks
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from tests.d6.cockpit import at, declare, faces, fire, fly, gun, position, sheet, ship, steer
from tests.support import kinds, legal, play, seen

RED = 0
GHOST = ship(gun(damage="7D", guns={"turret": 2}), name="Ghost", scale="capital", space=3)


def hunt(red=None, blue=None, **terms):
    return position(red, blue, rules={"sensors": True}, **terms)


def given_to_red(battle):
    """All that red is given at each decision of its ship's turn, as `scripted` flies it."""
    lens, given = Lens(battle.ruleset, RED, (800, 500)), []
    while battle.side == "red" and battle.round == 1:
        orders = [battle.scripted_action(tactic.key) for tactic in battle.ruleset.tactics]
        given += [battle.observation().tolist(), orders, prompt_for(battle, lens.size)]
        given += [lens.frame(battle.state, battle.events())]
        battle.apply(orders[0], dice=[2] * 20)
    return given


@pytest.mark.parametrize(
    "other",
    [
        at(0, -18),
        at(6, 5, heading=200, speed="high", covered=16),
        at(30, condition="heavy", ionized=2, overload=3),
        at(30, 0, GHOST),
    ],
)
def test_an_undetected_ship_leaves_no_trace(other):
    red = at(0, 0, ship(skills={"mechanical": "4D", "sensors": "2D"}), speed="cautious")
    crowd = [at(-9, 40), at(-9, 50)]
    one, two = (given_to_red(hunt(red, [blue, *crowd])) for blue in (at(30), other))
    assert len(one) > 8
    assert one == two


def test_a_detected_ship_keeps_its_name_and_weapons_until_it_is_made_out():
    def given(figures, **state):
        return given_to_red(hunt(at(0), at(20, 0, figures, heading=180, **state)))[:4]

    other = ship(gun(damage="9D", own_gunners=True), gun(kind="ion"), name="Ghost")
    assert given(ship(), contact="detected") == given(other, contact="detected")
    assert given(ship(), contact="identified") != given(other, contact="identified")
    fired = hunt(at(0), at(20, 0, other, heading=180, contact="detected", has_fired=True))
    assert seen(fired, "enemy_0.threat") == 9
    assert "Blue contact 1" in declare(fired, "cruising").describe("toward_enemy_0")


def test_nothing_steers_by_an_undetected_ship_or_focuses_on_it():
    battle = declare(hunt(blue=at(6)), "cruising", 1)
    assert not any("enemy" in name for name in legal(battle))
    battle.apply("turn_left_45")
    battle.apply("pass")
    assert not any("enemy" in name for name in legal(battle))


def test_an_undetected_ships_doings_are_told_only_to_its_own_side():
    battle = hunt(at(0, speed="high"), at(90))
    fly(battle, "all_out", *faces(6, 7))
    assert {"attempts", "slip", "flies", "roll"} <= {event.kind for event in battle.events("red")}
    assert battle.events("blue") == []


def test_no_story_of_a_hunt_tells_of_a_ship_before_it_is_found():
    for seed in range(6):
        battle = Battle("d6", scenario="hunt", seed=seed)
        while not battle.done and battle.round < 8:
            battle.apply(battle.scripted_action("random" if seed % 2 else "scripted"))
            for slot in (2, 3):
                state, key = battle.state.ships[slot], f"blue_{slot - 2}"
                if state.in_play and state.contact == 0:
                    told = [
                        e for e in battle.events("red", latest=True) if key in (e.ship, e.other)
                    ]
                    assert {(e.kind, "Blue contact" in e.text) for e in told} <= {("first", True)}


def test_a_crew_knows_that_it_has_been_found_but_not_by_whom():
    battle = declare(hunt(at(0, speed="stopped"), at(10)), "stopped", 1)
    play(battle, "scan", *faces(5, 13))
    assert battle.narrate("red").endswith("Red Trainer has detected Blue contact 1.")
    assert battle.narrate("blue").strip() == "Blue Trainer has been detected."


def test_an_attack_gives_a_ship_away():
    target = at(6, contact="detected")
    shooter, rammer = (declare(hunt(blue=target), "cruising", 1) for _ in range(2))
    fire(shooter, *faces(4, 5))
    rammer.apply("ram_enemy_0")
    assert [sheet(battle)["contact"] for battle in (shooter, rammer)] == ["detected"] * 2
    assert kinds(rammer.events("blue")) == ["found", "rams"]


@pytest.mark.parametrize(("y", "contact"), [(4, "detected"), (4.5, "undetected")])
def test_enemies_that_pass_close_see_each_other(y, contact):
    battle = hunt(blue=at(3, y))
    fly(battle, "cruising")
    assert [sheet(battle, key)["contact"] for key in battle.ships] == [contact] * 2
    assert sheet(battle)["trail_length"] == (contact == "undetected")


def test_unseen_enemies_are_not_terrain():
    def rolls(contact):
        crowd = [at(4, y, contact=contact) for y in (-3, 2, 3)]
        battle = declare(hunt(blue=crowd), "cruising")
        battle.apply("straight")
        return seen(battle, "course_terrain")

    assert (rolls("undetected"), rolls("detected")) == (1, 3)


def test_active_sensors_fall_silent_after_a_round_without_them():
    battle = declare(hunt(at(0, emitting=True), at(90)), "cruising")
    steer(battle)
    fly(battle, "cruising", 2, 2, 5, 5)
    assert not sheet(battle)["emitting"]


def redrawn(battle, seed):
    twin = battle.copy(seed=seed)
    hooks.redraw_hidden(twin.state, RED)
    twin.ruleset.verify(twin.state)
    return sheet(twin, "blue_0")


def test_every_secret_is_redrawn_without_regard_to_the_truth():
    one, other = hunt(blue=at(30)), hunt(blue=at(5, 40, GHOST, condition="heavy", frozen=2))
    guesses = [redrawn(one, seed) for seed in range(30)]
    assert guesses == [redrawn(other, seed) for seed in range(30)]
    for secret in ("x", "y", "heading", "speed", "condition", "emitting"):
        assert len({guess[secret] for guess in guesses}) > 1


def test_a_detected_ship_has_only_its_name_and_weapons_redrawn():
    battle = hunt(blue=at(30, 0, GHOST, contact="detected"))
    truth, guess = sheet(battle, "blue_0"), redrawn(battle, 0)
    assert {key for key in truth if truth[key] != guess[key]} == {"design", "batteries"}
    changed = {key for key, value in truth["design"].items() if value != guess["design"][key]}
    assert changed == {"name", "weapons"}
