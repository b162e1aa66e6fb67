from contextlib import ExitStack

from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.errors import ApiError
from dshm_plugin.limits import Rate, Slots

keys = st.sampled_from("abc")


def is_allowed(action, *arguments):
    try:
        action(*arguments)
    except ApiError as refusal:
        return refusal.code != "rate_limited"
    return True


@quick
@given(st.lists(st.tuples(keys, st.sampled_from([0, 0, 1, 29, 30, 60])), min_size=20))
def test_each_key_has_a_fixed_window_from_its_first_hit(hits):
    now, windows = 0, {}
    rate = Rate("hits", 2, lambda: now)
    for key, pause_s in hits:
        now += pause_s
        if key not in windows or now >= windows[key][0] + 60:
            windows[key] = []
        windows[key].append(now)
        assert is_allowed(rate.hit, key) == (len(windows[key]) <= 2)


@quick
@given(st.lists(st.tuples(keys, st.integers(0, 3)), min_size=20))
def test_slots_refuse_exactly_what_would_pass_a_limit(moves):
    slots, held = Slots("slots", total=5, each=3), {key: (ExitStack(), []) for key in "abc"}
    for key, amount in moves:
        stack, amounts = held[key]
        if amount == 0:
            stack.close()
            amounts.clear()
            continue
        fits = sum(amounts) + amount <= 3 and sum(sum(each) for _, each in held.values()) + amount <= 5
        assert is_allowed(stack.enter_context, slots.hold(key, amount)) == fits
        amounts += [amount] * fits
