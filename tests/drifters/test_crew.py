"""Initiative, stations, Strain, directive AI, the captain, Medical and Astrogation."""

import pytest

import starfray
from starfray import Battle
from tests.drifters.bridge import (
    assert_rolled,
    at,
    both,
    crew,
    duel,
    faces_for,
    gap,
    gun,
    idle,
    offered,
    position,
    sheet,
    ship,
    turn,
)
from tests.support import kinds, legal

COMMANDED = ship(crew=["helm", "mount_0", "captain"])
NURSED = ship(crew=["helm", "mount_0", "medical"])


def opened(red, blue, *rolls, **scenario):
    faces = [face for roll in rolls for face in faces_for(roll)]
    terms = {"name": "Test", "wins_ties": "red", **scenario}
    battle = Battle("drifters", scenario=terms, red=red, blue=blue, dice=faces)
    assert_rolled(battle.events(), rolls)
    return battle


def test_the_pilot_rolls_initiative_and_surprise_sets_the_pool():
    watchful = ship(crew=[{"post": "helm", "savvy": 4, "perception": 2, "willpower": 2}])
    battle = opened([watchful], [watchful], "2M2A = 1S", "2A = 2S", surprised="blue")
    assert (battle.ship, battle.round) == ("blue_0", 1)


def test_with_an_empty_helm_the_commander_rolls():
    unsteered = ship(crew=["mount_0", {"post": "captain", "savvy": 5}])
    assert opened([unsteered], [ship()], "5A = 0S", "1M2A = 1S").ship == "blue_0"


def test_a_ship_that_nobody_directs_goes_last():
    ships = {"red_0": {"ship": ship(crew=["helm"]), "crew": [{"aboard": "red_0", "wounds": 12}]}}
    start = {"environment": "drifters", "wins_ties": "red", "ships": ships | {"blue_0": "cm_440"}}
    battle = Battle.from_dict(start, faces_for("1M2A = 0S"))
    assert battle.state.slots[0].side == 1
    assert battle.state.slots[1].successes == -1


@pytest.mark.parametrize("side", ["red", "blue"])
def test_ties_go_to_one_side_and_the_order_holds(side):
    battle = opened([ship()], [ship()], "1M2A = 1S", "1M2A = 1S", wins_ties=side)
    assert battle.side == side
    idle(battle, 2)
    assert (battle.round, battle.side) == (2, side)


def test_a_side_chooses_who_fills_its_slots():
    battle = position([at(0), at(0)], at(2))
    assert (battle.decision, legal(battle)) == ("next_ship", {"this_ship", "choose_ally_0"})
    turn(battle, "choose_ally_0")
    assert battle.ship == "red_0"
    idle(battle, 2)
    assert (battle.round, battle.decision) == (2, "next_ship")


def test_a_side_drops_its_last_slot_with_a_ship():
    battle = position(at(0), [at(2, hull_damage=29), at(3)])
    turn(battle, "fire against_enemy_0", "2M1A v 2T = 1S")
    idle(battle)
    assert (battle.round, battle.state.slot_count) == (2, 2)


def test_a_turn_is_declared_whole_and_resolves_in_order():
    battle = duel(gap=3)
    battle.apply("advance_1")
    assert (gap(battle), battle.station) == (3, "helm")
    events = turn(battle, "scan fire", "2M1A v 2T = 1S", "2M1A v 2T = 1S")
    assert [k for k in kinds(events) if k in ("moves", "fires", "scans")] == [
        "moves",
        "fires",
        "scans",
    ]


def test_an_order_that_has_become_illegal_is_lost():
    battle = position(at(0, ship(gun(arc="fixed_forward")), facing="aft"), at(2))
    events = turn(battle, "hard_turn bring_fore fire", "2M1A v 2T = 0S")
    assert "order_lost" in kinds(events)


def test_each_station_is_an_agent_with_its_own_orders():
    env = starfray.env("drifters", red=["ember_drift"], blue=["cm_440"], control="station")
    env.reset(seed=0)
    asked = {}
    for _ in range(5):
        mask = env.last()[0]["action_mask"]
        names = {a.name for a, on in zip(env.unwrapped.ruleset.actions, mask, strict=True) if on}
        asked.setdefault(env.agent_selection.split("_", 2)[2], names)
        env.step(0)
    assert "evade" in asked["helm"] - asked["sensors"]
    assert "scan" in asked["sensors"] - asked["helm"]


def test_a_second_maneuver_costs_the_action_or_strain():
    battle = duel(gap=5)
    turn(battle, "advance_1 advance_1")
    assert (gap(battle), crew(battle, "strain")[0]) == (3, 0)
    idle(battle)
    assert "advance_1" not in offered(battle, "helm", "advance_1 advance_1")
    turn(battle, "advance_1 advance_1 evade", "2M1A v 2T = 1S")
    assert (gap(battle), crew(battle, "strain")[0]) == (1, 2)


def test_strain_has_a_limit():
    weary = [{"post": "helm", "aboard": "red_0", "strain": 9}]
    battle = position(at(0, ship(crew=["helm"]), crew=weary), at(5))
    assert "evade" in offered(battle, "helm", "advance_1")
    assert offered(battle, "helm", "advance_1 advance_1") == set()


def test_a_second_station_costs_a_bane_die_and_there_is_no_third():
    battle = duel(ship(crew=["helm"]))
    assert "scan" in offered(battle, "sensors", "advance_1")
    assert offered(battle, "sensors", "fire") == set()
    turn(battle, "advance_1 fire", "3A v 1T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 4)


@pytest.mark.parametrize("action", ["ram", "evade", "overburn", "fire_fixed"])
@pytest.mark.parametrize("seat", ["mount_0", "mount_1", "engineering", "sensors"])
def test_a_second_station_brings_no_second_action(action, seat):
    battle = position(at(0, ship(gun(arc="fixed_forward"), gun(), crew=["helm"]), heat=3), at(0))
    assert offered(battle, seat) != set()
    assert offered(battle, seat, action) == set()


def test_a_maneuver_at_a_second_station_rules_out_a_third():
    battle = duel(ship(crew=["engineering"]))
    assert "scan" in offered(battle, "sensors")
    assert offered(battle, "sensors", "advance_1") == set()


def test_the_side_names_who_stands_in():
    battle = duel(ship(crew=["helm", {"agility": 5}, {"agility": 2}]))
    assert "stand_in" not in offered(battle, "mount_0", "mount_0:stand_in crew_2")
    turn(battle, "mount_0:stand_in crew_2 fire scan", "2A v 2T 1-d = 1S", "3A v 2T 1-d = 0S")
    assert both(battle, "hull_damage") == (0, 4)


def test_someone_with_no_station_may_act_at_an_empty_one():
    battle = duel(ship(crew=["helm", {"agility": 5}]))
    turn(battle, "fire", "5A v 2T 1-d = 1S")
    assert crew(battle, "post") == ["helm", None]


def test_changing_station_costs_the_action():
    battle = duel(ship(crew=["helm", {"agility": 5}]))
    assert "fires" not in kinds(turn(battle, "mount_0:take_station crew_1"))
    idle(battle)
    turn(battle, "fire", "5A v 2T = 1S")
    assert crew(battle, "post") == ["helm", "mount_0"]


def test_each_gunner_fires_one_weapon_once():
    battle = duel(ship(gun(), gun(), crew=["mount_0"]))
    assert offered(battle, "mount_1", "fire") == set()
    battle = duel(ship(gun(), gun()))
    turn(battle, "fire fire", *["2M1A v 2T = 1S"] * 2)
    assert (battle.ship, both(battle, "hull_damage")) == ("blue_0", (0, 8))


def test_a_short_crew_takes_a_bane_die():
    battle = duel(ship(minimum_crew=5))
    turn(battle, "fire", "2M1A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_a_directive_ai_helps_one_check_a_channel():
    battle = duel(ship(gun(), gun(), ai_channels=1, ai_packages=["fire_control"]))
    turn(battle, "scan fire fire", "2M1A v 1T = 1S", "2M1A v 2T = 1S", "2M1A v 2T = 1S")
    assert both(battle, "hull_damage") == (0, 8)


def test_a_directive_ai_adds_a_boon_die_to_an_opposed_check():
    battle = duel(ship(ai_channels=1, ai_packages=["flight"]), gap=0)
    turn(battle, "ram", "2M1A 1+d v 2P1T = 1S")
    assert both(battle, "hull_damage") == (3, 7)


def test_the_crew_says_which_check_the_ai_assists():
    battle = duel(ship(gun(), gun(), ai_channels=1, ai_packages=["fire_control", "signals"]))
    orders = "scan unassisted fire unassisted fire assisted"
    turn(battle, orders, "2M1A v 2T = 0S", "2M1A v 1T = 1S", "2M1A v 2T = 0S")
    assert sheet(battle)["this_round"]["channels_used"] == 1


@pytest.mark.parametrize(("answer", "kept"), [("assisted", False), ("unassisted", True)])
def test_a_channel_can_be_saved_for_point_defense(answer, kept):
    figures = {"crew": ["helm", "mount_0"], "ai_channels": 1, "ai_packages": ["fire_control"]}
    battle = duel(ship(gun(), gun(point_defense=1), **figures), ship(gun(interceptable="rocket")))
    turn(battle, f"mount_0:fire {answer}", f"2M1A v {1 + kept}T = 0S")
    turn(battle, "fire", "2M1A v 2T = 1S")
    assert (battle.decision == "intercept") == kept


@pytest.mark.parametrize(("orders", "trials"), [("", 2), ("redirect_ai", 1)])
def test_an_ai_channel_can_be_redirected(orders, trials):
    battle = duel(ship(ai_channels=1, ai_packages=["flight"]))
    turn(battle, orders)
    turn(battle, "suppress forbid_advance", "2M1A v 2T = 1S", f"2M1A v {trials}T = 1S")
    assert sheet(battle)["ai_reserved_for"] is None  # its next turn has begun


def test_direct_focus_adds_a_boon_die():
    battle = duel(COMMANDED)
    turn(battle, "evade fire direct_focus crew_0", "2M1A 1+d v 2T = 1S", "2M1A v 2T 1-d = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def test_override_rerolls_a_failed_check_once_a_battle():
    battle = duel(COMMANDED)
    turn(battle, "fire override", "2M1A v 2T = 0S", "2M1A v 2T = 1S")
    assert (both(battle, "hull_damage"), crew(battle, "strain")[2]) == ((0, 4), 2)
    idle(battle)
    assert offered(battle, "captain", "fire") == {"direct_focus"}


def test_override_waits_for_the_check_that_the_captain_names():
    battle = duel(COMMANDED)
    rolls = "2M1A v 2T = 0S", "2M1A v 2T = 0S", "2M1A v 2T = 1S"
    turn(battle, "overburn fire override crew_1", *rolls)
    assert both(battle, "hull_damage") == (0, 4)


def test_a_medic_coordinates():
    battle = duel(NURSED)
    turn(battle, "fire coordinate", "2M1A 1+d v 2T = 1S")
    assert both(battle, "hull_damage") == (0, 4)


def wounded(wounds):
    people = [{"post": post, "aboard": "red_0"} for post in ("helm", None, "medical")]
    people[1] |= {"wounds": wounds, "post": "mount_0" if wounds < 12 else None}
    return position(at(0, NURSED, crew=people), at(2))


def test_emergency_treatment_heals_once():
    battle = wounded(9)
    turn(battle, "treat", "2M1A v 2T = 2S")
    idle(battle)
    assert crew(battle, "wounds")[1] == 5
    assert "treat" not in offered(battle, "medical")


def test_triage_raises_the_fallen():
    battle = wounded(12)
    turn(battle, "triage", "2M1A v 3T = 1S")
    assert crew(battle, "wounds")[1] == 11


def test_bracing_halves_wounds():
    battle = duel(ship(crew=["medical"]))
    turn(battle, "brace")
    turn(battle, "fire", "2M1A v 2T = 1S BT", 90)
    assert crew(battle, "wounds") == [(12 - 2) // 2]


def test_a_planned_exit_can_be_offset():
    pilot = [ship(crew=["helm", "astrogation"])]
    battle = opened(pilot, [ship()], arrival="planned")
    turn(battle, "closer", "2M1A v 2T = 1S", "1M2A = 1S", "1M2A = 0S")
    assert gap(battle) == 2


@pytest.mark.parametrize(("net", "adrift"), [(1, False), (0, True)])
def test_a_failed_emergency_exit_drifts(net, adrift):
    rolls = f"2M1A v 3T = {net}S", "1M2A = 1S", "1M2A = 0S"
    battle = opened([ship(crew=["helm", "astrogation"])], [ship()], *rolls, arrival="emergency")
    assert sheet(battle)["drifting"] == adrift
