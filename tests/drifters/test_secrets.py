"""Each secret is unseen by the other side, and is redrawn for its search."""

import pytest

from starfray import Battle
from starfray.core import hooks
from starfray_agents.play.frames import Lens
from starfray_agents.play.prompts import prompt_for
from tests.drifters.bridge import PASSED, at, both, faces_for, gun, position, ship, turn
from tests.support import kinds, legal, seen

GUIDED = gun(tags=["lock_on"], interceptable="missile", ammo=4, slow_firing=1)
QUARRY = ship(GUIDED, armor=2, kinetic_screen="light", ecm="basic")
HUNTER = ship(gun(damage=2), GUIDED | {"max_range": "short"})
WORN = {"hull_damage": 12, "system_damage": 4}
# What only a scan tells.
CONDITION = {
    "heat": {"heat": 2},
    "ammo": {"mounts": [{"ammo": 3}]},
    "jam": {"mounts": [{"jammed": True}]},
    "reloading": {"mounts": [{"reloading": 1}]},
    "fire": {"hazards": {"fire": "active"}},
    "lurch": {"lurching": True},
    **{system: {"marks": {system: 2}} for system in ("engine", "ecm", "kinetic_screen", "mount_0")},
    **{
        critical: {"critical_count": 1, "criticals": {critical: 1}}
        for critical in ("peeled_belt", "cracked_nozzle", "torn_radiator")
    },
}
# What only finding the ship tells.
WHEREABOUTS = {
    "place": {"place": 4},
    "facing": {"facing": "aft"},
    "elevation": {"elevation": 1},
    "hull": {"hull_damage": 20},
    "systems": {"system_damage": 1},
    "cold": {"drifting": True, "running_cold": True},
    "evasion": {"stance": {"evasion": 1}},
    "ghost": {"ghost": True},
    "lock": {"mounts": [{"locked_on": "red_0"}]},
}
SECRETS = CONDITION | WHEREABOUTS


def facing_secret(secret, kept=True):
    state = {"place": 2, "figures": QUARRY, "hidden": secret in WHEREABOUTS, **WORN}
    blue = at(**state | (SECRETS[secret] if kept else {}))
    return position(at(0, HUNTER), blue, rules={"elevation": True}, terms={"hidden": "blue"})


def given_to_red(battle):
    lens = Lens(battle.ruleset, 0, (960, 640))
    tactics = [battle.scripted_action(tactic.key) for tactic in battle.ruleset.tactics]
    return (
        battle.observation().tolist(),
        legal(battle),
        tactics,
        lens.frame(battle.state),
        prompt_for(battle, lens.size),
    )


def redrawn(battle, seed):
    twin = battle.copy(seed=seed)
    hooks.redraw_hidden(twin.state, 0)
    return twin.to_dict()


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_changes_nothing_that_the_enemy_is_given(secret):
    """Through all of a turn's orders, and the spending of an attack's Boons."""
    one, other = facing_secret(secret), facing_secret(secret, False)
    while one.side == "red" and one.decision == "order":
        assert given_to_red(one) == given_to_red(other)
        for battle in (one, other):
            firing = "fire" in legal(battle)
            battle.apply("fire" if firing else "pass", dice=faces_for("2M1A v 2T 1-d = 1S 4Bo"))
    assert (one.decision == "boons") == (secret in CONDITION)
    if one.side == "red":
        assert given_to_red(one) == given_to_red(other)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_redrawn_secret_owes_nothing_to_the_true_one(secret):
    one, other = facing_secret(secret), facing_secret(secret, False)
    assert one.to_dict() != other.to_dict()
    drawn = [redrawn(one, seed) for seed in range(3)]
    assert drawn == [redrawn(other, seed) for seed in range(3)]
    assert drawn[0]["ships"] != drawn[1]["ships"]
    Battle.from_dict(drawn[0])


def test_a_scan_shows_what_a_critical_hit_has_done_to_armor():
    battle = facing_secret("peeled_belt")
    assert (seen(battle, "nearest.armor"), seen(battle, "enemy_0.armor")) == (2, 2)
    turn(battle, "scan", PASSED)
    assert [seen(battle, f"{key}.armor", "red_0") for key in ("nearest", "enemy_0")] == [0, 0]
    assert redrawn(battle, 0)["ships"]["blue_0"]["criticals"]["peeled_belt"] == 1


@pytest.mark.parametrize(("armor", "count"), [(4, 0), (3, 1)])
def test_a_critical_hit_bought_blind_needs_the_hit_to_do_harm(armor, count):
    peeled = CONDITION["peeled_belt"]
    battle = position(at(0, ship(gun(damage=2))), at(2, ship(armor=armor), **WORN, **peeled))
    turn(battle, "fire spend_critical_hit", "2M1A v 2T = 1S BT", *[1] * count)
    assert both(battle, "critical_count") == (0, 1 + count)


@pytest.mark.parametrize("scanned", [False, True])
@pytest.mark.parametrize(
    ("order", "state", "pool"),
    [
        ("repair_critical", CONDITION["torn_radiator"], "1P1T"),
        ("damage_control", {"hazards": {"atmosphere_loss": "active"}}, "2T"),
        ("manage_heat", {"heat": 5}, "2T"),
        ("repair", {"system_damage": 1}, "1T"),
    ],
)
def test_engineering_works_out_of_the_enemys_sight(order, state, pool, scanned):
    battle = position(at(0, scanned=scanned, **state), at(2))
    turn(battle, order, f"2M1A v {pool} = 1S")
    assert ("result" in kinds(battle.events("blue"))) == scanned
    assert any(event.kind == "roll" for event in battle.events("blue")) == scanned


def test_nobody_is_asked_about_a_hidden_ships_banes():
    battle = position(at(0, hidden=True), at(2))
    turn(battle, "evade", "2M1A v 2T = 1S 2Ba")
    assert (both(battle, "heat"), kinds(battle.events("blue"))) == ((2, 0), ["round", "turn"])


def test_a_move_against_a_hidden_ally_does_not_give_it_away():
    battle = position([at(0), at(1, hidden=True)], at(2))
    turn(battle, "this_ship relay", PASSED)
    assert "relays" in set(kinds(battle.events("red"))) - set(kinds(battle.events("blue")))
