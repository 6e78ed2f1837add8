from tests.support import kinds, legal, play, pools
from tests.trek.bridge import at, faces, only, position, sheet, ship

CAPTAINED = ship(officers=[{"rating": 0, "combat": 3}])


def test_each_roll_of_ten_earns_a_die():
    officers = [{"rating": 2}, {"rating": 3}, {"rating": 4}]
    battle = position(at(4), at(6, ship(officers=officers)))
    play(battle, "pass", *faces(2, 10), *faces(3, 9), *faces(4, 24))
    assert sheet(battle, "blue_0")["auxiliary"] == 2


def test_unused_dice_are_lost():
    battle = position(at(4), at(6, ship(officers=1), auxiliary=3))
    play(battle, "pass", *faces(3, 10))
    assert sheet(battle, "blue_0")["auxiliary"] == 1


def test_dice_are_spent_on_any_roll_and_on_defenses():
    battle = position(at(4, auxiliary=3), at(6, auxiliary=2))
    play(battle, "pursue")
    assert legal(battle) == {"pass", "auxiliary_1", "auxiliary_2", "auxiliary_3"}
    assert pools(play(battle, "auxiliary_1", *[1] * 9)) == [("drive", 6), ("difficulty", 3)]
    play(battle, "attack_enemy_0")
    play(battle, "general_hit")
    assert legal(battle) == {"pass", "auxiliary_1", "auxiliary_2"}
    play(battle, "auxiliary_2")
    assert (battle.ship, battle.station, battle.decision) == ("blue_0", "engineering", "defend")
    assert pools(play(battle, "auxiliary_1", *[1] * 8, *[6] * 7)) == [
        ("firepower", 8),
        ("defenses", 7),
    ]
    assert (sheet(battle, "red_0")["auxiliary"], sheet(battle, "blue_0")["auxiliary"]) == (0, 1)


def test_out_of_turn_only_defenses_take_dice():
    battle = position(at(4), at(5, auxiliary=4))
    assert pools(play(battle, "ram_enemy_0", *[1] * 10)) == [("drive", 5), ("drive", 5)]
    assert battle.ship == "red_0"


def test_a_rating_of_zero_is_useless():
    crippled = at(4, auxiliary=4, ratings=only(crew=2))
    battle = position(
        crippled, [at(5, ratings=only(crew=1)), at(5, ship("bird_of_prey"), cloaked=True)]
    )
    assert legal(battle) == {"pass", "self_destruct"}


def test_defenses_of_zero_roll_nothing():
    battle = position(at(4), at(5, auxiliary=4, ratings={"defenses": 0}))
    play(battle, "attack_enemy_0")
    events = play(battle, "general_hit", *[1] * 6)
    assert events[-1].values == {"damage": 6}


def test_signals_need_company():
    assert {"coordinate", "jam"}.isdisjoint(legal(position(at(4, CAPTAINED), at(6))))
    assert {"coordinate", "jam"} <= legal(position([at(4, CAPTAINED), at(4)], [at(6), at(6)]))


def test_the_best_officer_coordinates():
    officers = [{"combat": 2}, {"combat": 4}, {"combat": 6}]
    leader = at(4, ship(officers=officers), hit_points=[12, 12, 0], auxiliary=2)
    for total, works in ((12, False), (13, True)):
        battle = position([leader, at(4)], at(6))
        events = play(battle, "coordinate", *faces(4, total), *faces(3, 12))
        assert pools(events) == [("combat", 4), ("difficulty", 3)]
        assert sheet(battle, "red_0")["coordinated"] is works


def lends(lender, roller=None, jamming=0):
    """Whether red_1 is asked to help red_0 move."""
    battle = position([roller or at(4), lender], at(9, jamming=jamming))
    battle.apply("pursue")
    return battle.ship == "red_1"


def test_sharing_needs_coordination_and_range():
    assert lends(at(1, auxiliary=2, coordinated=True))
    assert not lends(at(0, auxiliary=2, coordinated=True))
    assert not lends(at(4, auxiliary=2))
    battle = position([at(4), at(4, auxiliary=2, coordinated=True)], at(9))
    play(battle, "pursue")
    assert battle.describe("auxiliary_2") == "Send 2d6 of auxiliary power to Red Constitution 1"
    assert pools(play(battle, "auxiliary_2", *[1] * 10))[0] == ("drive", 7)
    assert sheet(battle, "red_1")["auxiliary"] == 0


def test_sharing_ends_at_the_next_turn():
    battle = position([at(4), at(4, coordinated=True)], at(9))
    play(battle, "pass")
    assert not sheet(battle, "red_1")["coordinated"]


def test_jamming_stops_sharing_until_both_break_it():
    ready = {"auxiliary": 2, "coordinated": True}
    assert not lends(at(4, **ready, signal=9), at(4, signal=8), jamming=9)
    assert not lends(at(4, **ready, signal=8), at(4, signal=9), jamming=9)
    assert lends(at(4, **ready, signal=9), at(4, signal=9), jamming=9)
    for total, result in ((8, "still_jammed"), (9, "jam_broken")):
        battle = position([at(4), at(4)], at(9, jamming=9))
        events = play(battle, "break_jam", *faces(2, total))
        assert (pools(events), kinds(events)) == ([("data_banks", 2)], [result])


def test_the_highest_jamming_applies_until_the_jammers_turn():
    battle = position([at(4), at(4)], [at(9), at(9)])
    assert pools(play(battle, "jam", *faces(6, 11))) == [("sensors", 6)]
    play(battle, "pass")
    play(battle, "jam", *faces(6, 7))
    play(battle, "pass")
    assert kinds(play(battle, "break_jam", *faces(2, 10))) == ["still_jammed"]
    play(battle, "pass")
    assert kinds(play(battle, "break_jam", *faces(2, 11))) == ["jam_broken"]
    play(battle, "pass")
    assert (sheet(battle, "red_0")["jamming"], sheet(battle, "red_1")["jamming"]) == (0, 7)
