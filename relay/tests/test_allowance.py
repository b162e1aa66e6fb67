from dshm_relay import allowance


def test_an_address_over_its_limit_costs_the_others_nothing():
    limits = allowance.Allowance()
    assert sum(limits.take("greedy", 0) for _ in range(5000)) == 120
    assert sum(limits.take(f"address {number}", 1) for number in range(5000)) == 1200 - 120
    assert limits.take("greedy", 60)


def test_a_full_table_keeps_serving_those_in_it_and_empties_with_time(monkeypatch):
    monkeypatch.setattr(allowance, "ADDRESSES", 2)
    table = allowance.PerAddress(5)
    calls = [("a", 0), ("b", 30), ("c", 31), ("a", 32), ("c", 60), ("d", 61), ("d", 90)]
    assert [table.take(*call) for call in calls] == [True, True, False, True, True, False, True]
