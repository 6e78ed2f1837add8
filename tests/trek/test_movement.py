import pytest

from tests.support import kinds, legal, play, pools
from tests.trek.bridge import at, faces, position, sheet, ship

MOVES = (*[6] * 5, *[1] * 3)


def places(battle):
    return [state["place"] for state in battle.to_dict()["ships"].values()]


@pytest.mark.parametrize(
    ("order", "total", "place"), [("pursue", 13, 5), ("flee", 13, 3), ("pursue", 12, 4)]
)
@pytest.mark.parametrize(("speed", "dice"), [("sublight", 5), ("warp", 8)])
def test_moving_needs_more_than_the_difficulty(order, total, place, speed, dice):
    battle = position(at(4), at(7), rules={"speed": speed})
    play(battle, order, *faces(dice, total), *faces(3, 12))
    assert places(battle) == [place, 7]


def test_the_line_has_ends():
    assert {"pursue", "flee"} & legal(position(at(0), at(3))) == {"pursue"}
    assert {"pursue", "flee"} & legal(position(at(12), at(3))) == {"pursue"}


def test_ships_can_close_to_docking():
    assert play(position(at(4), at(5)), "pursue", *MOVES)[-1].values == {"range": "docking"}


@pytest.mark.parametrize(("size", "difficulty"), [(0, 1), (1, 1), (2, 5), (3, None)])
def test_towing_by_size(size, difficulty):
    battle = position(at(4), at(5, ship(size_class=size)))
    assert ("tow_enemy_0" in legal(battle)) is (difficulty is not None)
    if difficulty:
        tie = play(battle.copy(), "tow_enemy_0", *faces(5, 6), *faces(difficulty, 6))
        assert kinds(tie) == ["tow_fails"]
        events = play(battle, "tow_enemy_0", *faces(5, 7), *faces(difficulty, 6))
        assert pools(events) == [("hull", 5), ("difficulty", difficulty)]
        assert sheet(battle, "blue_0")["towed_by"] == "red_0"


def test_towing_needs_beams_and_range():
    assert "tow_enemy_0" not in legal(position(at(4), at(6)))
    assert "tow_enemy_0" not in legal(position(at(4, ship(features=[])), at(5)))


def in_tow():
    return position(at(4, towing="blue_0"), at(5, towed_by="red_0"))


def test_a_tow_moves_with_its_holder():
    battle = in_tow()
    play(battle, "flee", *MOVES)
    assert places(battle) == [3, 4]
    play(battle, "pass")
    assert {"pursue", "flee", "ram_enemy_0"}.isdisjoint(legal(battle))


@pytest.mark.parametrize(("total", "holder"), [(14, "red_0"), (15, None)])
def test_breaking_free_wins_ties(total, holder):
    battle = in_tow()
    play(battle, "pass")
    play(battle, "break_free", *faces(5, total), *faces(5, 15))
    assert sheet(battle, "blue_0")["towed_by"] == holder
    assert ("flee" in legal(battle)) is (holder is None)


def test_a_tow_ends_with_release_or_the_holders_hull():
    released, shot = in_tow(), in_tow()
    play(released, "release")
    play(shot, "pass")
    play(shot, "attack_enemy_0")
    play(shot, "aim_at_hull", *faces(4, 11), *[1] * 6)
    assert sheet(released, "blue_0")["towed_by"] is sheet(shot, "blue_0")["towed_by"] is None


def test_a_tow_stops_at_the_end_of_the_line():
    battle = position(at(11, towing="blue_0"), at(12, towed_by="red_0"))
    play(battle, "pursue", *MOVES)
    assert places(battle) == [12, 12]


def test_tows_form_no_chains():
    battle = position([at(4), at(4, towed_by="blue_0")], at(5, towing="red_1"))
    assert "tow_ally_0" not in legal(battle)
    play(battle, "tow_enemy_0", *[6] * 6)
    assert sheet(battle, "red_1")["towed_by"] is None
