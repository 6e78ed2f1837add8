"""A person's fight: stations left to a mate, orders taken back, and an even start."""

import pytest

from starfray import Battle, StarfrayError
from starfray_agents import load_captain
from starfray_agents.play.fight import Fight, Posts, opened


def fight(name, seed=0, posts=None, **setup):
    captains = (load_captain(name, level, 0) for level in ("scripted", "ace"))
    return Fight(Battle(name, seed=seed, **setup), "red", *captains, posts)


def decisions(own, most=60):
    """Gives the script's order at each of the player's decisions, after yielding the battle."""
    own.open()
    for _ in range(most):
        if own.waiting_for == "player":
            yield own.battle
            own.order(own.battle.scripted_action())
        elif not own.over:
            own.carry_on()


def test_the_player_is_asked_only_about_the_ships_that_were_kept(name):
    own = fight(name, posts=Posts(ships=[" Red_1 "]), scenario="fleet")
    assert {battle.ship for battle in decisions(own)} == {"red_1"}


def test_the_player_is_asked_only_at_the_stations_that_were_kept(name):
    asked = [battle.station for battle in decisions(fight(name, scenario="fleet"))]
    kept = max(set(asked), key=asked.count)
    own = fight(name, posts=Posts(stations=[kept]), scenario="fleet")
    assert len(set(asked)) > 1
    assert {battle.station for battle in decisions(own)} == {kept}


@pytest.mark.parametrize("posts", [Posts(ships=["blue_0"]), Posts(stations=["galley"])])
def test_a_post_that_the_side_lacks_is_refused(posts):
    with pytest.raises(StarfrayError, match=r"blue_0|galley"):
        fight("trek", posts=posts)


def test_undo_restores_all_and_never_follows_a_die_or_the_enemys_move(name):
    own, undone = fight(name, scenario="fleet"), 0
    for battle in decisions(own):
        before, told, moves = battle.to_dict(), own.events(), len(own.record.moves)
        own.order(battle.scripted_action())
        if not own.can_undo:
            with pytest.raises(StarfrayError, match="taken back"):
                own.undo()
            if own.waiting_for != "player":
                break
            continue
        assert not any(event.dice for event in own.events()[len(told) :])
        own.undo()
        assert (own.battle.to_dict(), own.events()) == (before, told)
        assert len(own.record.moves) == moves
        undone += 1
    assert undone


def test_a_drawn_duel_starts_near_even(name):
    for seed in range(6):
        own, _ = opened(lambda dealt: fight(name, dealt), seed, even=True)
        first = own.chances()[0]
        assert own.waiting_for == "player"
        assert 0.3 < first.win + first.draw / 2 < 0.7
