from hypothesis import given
from hypothesis import strategies as st

from pi_companion.daemon.buttons import Buttons, Tap


def gestures(*edges, until=60.0):
    """Each edge is (seconds, button, down). The loop ticks every 20 ms between them."""
    buttons, found, edges = Buttons(), [], sorted(edges, key=lambda edge: edge[0])
    for tick in range(round(until / 0.02)):
        while edges and edges[0][0] <= tick * 0.02:
            t, button, down = edges.pop(0)
            found += buttons.edge(button, down, t)
        found += buttons.tick(tick * 0.02)
    return [gesture.button if isinstance(gesture, Tap) else gesture for gesture in found]


def held(button, start, seconds):
    return (start, button, True), (start + seconds, button, False)


def test_roll_acts_when_pressed_and_the_others_when_released():
    assert gestures((1, "roll", True), (1, "coin", True), until=3) == ["roll"]
    assert gestures(*held("coin", 1, 0.2), *held("undo", 2, 2)) == ["coin", "undo"]


@given(st.sampled_from(["roll", "coin", "undo"]), st.integers(0, 5), st.integers(0, 5))
def test_a_bouncing_contact_is_one_press(button, closing, opening):
    edges = [(1 + n * 0.003, button, n % 2 == 0) for n in range(2 * closing + 1)]
    edges += [(1.3 + n * 0.003, button, n % 2 == 1) for n in range(2 * opening + 1)]
    assert gestures(*edges, until=3) == [button]


def test_holding_coin_and_undo_opens_the_menu_and_nothing_else():
    assert gestures(*held("coin", 1, 3), *held("undo", 1.3, 2)) == ["menu"]


def test_a_brief_touch_of_both_does_nothing():
    assert gestures(*held("coin", 1, 0.4), *held("undo", 1.1, 0.4)) == []


def test_no_single_button_opens_the_menu():
    assert gestures(*held("undo", 1, 5), *held("roll", 1, 5)) == ["roll", "undo"]


def test_beside_a_stuck_button_the_other_still_works_and_opens_the_menu():
    assert gestures(*held("coin", 0, 50), *held("undo", 20, 0.2), *held("undo", 30, 2)) == ["undo", "menu"]


def test_a_stuck_button_is_named_until_it_comes_free():
    buttons = Buttons()
    buttons.edge("undo", True, 0)
    assert (buttons.stuck(5), buttons.stuck(11)) == ([], ["undo"])
    assert buttons.edge("undo", False, 12) + buttons.tick(13) == []
    assert buttons.stuck(13) == []


def test_the_press_after_a_lost_release_counts():
    assert gestures((1, "roll", True), *held("roll", 5, 0.1)) == ["roll", "roll"]
