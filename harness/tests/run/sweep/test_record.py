import random

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.report.run_file import Checkout, Shard
from dshm_e2e.run.sweep import grid
from dshm_e2e.run.sweep.pairs import Pair
from dshm_e2e.run.sweep.record import PairResult, SweepRecord, SweepSetup

PASSED = PairResult(status="passed", struck=True)
MISSED = PairResult(status="missed")
PAIRS = [Pair(journey="ours", step=n + 1, fault="lost", point="GET /<b>", case=str(n % 40)) for n in range(50)]


def record(*results, pairs=PAIRS, **setup):
    setup = SweepSetup(source=Checkout(), arguments=(), inputs="", **setup)
    found = {"ours": PairResult(status="passed")} | {pair.id: each for pair, each in zip(pairs, results, strict=False)}
    return SweepRecord(setup=setup, journeys=["ours"], pairs=pairs, results=found, finished=True)


def failed(message):
    return PairResult(status="failed", struck=True, message=message)


def test_a_pair_that_missed_is_never_counted_as_passed():
    counts = record(PASSED, MISSED, failed("no")).counts()
    wanted = {"pairs": 50, "same": 10, "run": 3, "struck": 2, "passed": 1, "missed": 1, "failed": 1}
    assert counts == wanted | {"broken": 0, "skipped": 0}


def test_it_is_green_only_if_a_fault_struck_and_nothing_is_red():
    red_journey = record(PASSED)
    red_journey.results["ours"] = failed("no")
    assert record(PASSED, MISSED).is_green
    assert not any(each.is_green for each in (record(MISSED), record(PASSED, PairResult(status="broken")), red_journey))


def test_a_shard_with_no_case_is_green_and_one_whose_case_did_not_strike_is_not():
    shards = [record(sample=1, shard=Shard(number=number, of=2)) for number in (1, 2)]
    assert sorted((len(each.chosen), each.is_green) for each in shards) == [(0, True), (1, False)]


@pytest.mark.parametrize("seed", range(10))
def test_shards_share_out_the_sample_in_whatever_order_they_listed_it(seed):
    chance = random.Random(seed)
    total, sample = chance.randint(1, 5), chance.choice([None, 7])
    shards = [
        record(pairs=chance.sample(PAIRS, 50), sample=sample, seed=seed, shard=Shard(number=number + 1, of=total))
        for number in range(total)
    ]
    whole = [pair.case for pair in record(sample=sample, seed=seed).chosen]
    assert sorted(pair.case for shard in shards for pair in shard.chosen) == sorted(whole)
    assert len(set(whole)) == (sample or 40)


def test_shards_are_merged_only_if_each_is_there_once(tmp_path):
    places = [tmp_path / "1", tmp_path / "2"]
    for number, place in enumerate(places, 1):
        shard = record(shard=Shard(number=number, of=2))
        shard.results |= {pair.id: PASSED for pair in shard.chosen}
        place.mkdir()
        shard.write(place)
    assert SweepRecord.merged(places).counts()["passed"] == 40
    for wrong in ([places[0]], [places[0], places[0]]):
        with pytest.raises(Broken, match="each shard once"):
            SweepRecord.merged(wrong)


def test_failures_that_differ_only_in_their_particulars_have_one_cause():
    messages = ["“Chat 1a” lacks task-01 after 3 s", "The app crashed", "“Other” lacks task-ff after 50 s"]
    assert record(*map(failed, messages)).causes() == [[PAIRS[0], PAIRS[2]], [PAIRS[1]]]


def test_the_grid_has_a_cell_for_each_case_and_keeps_text_as_text():
    page = grid.html(record(PASSED, MISSED, failed("no")))
    assert [page.count(f">{sign}<") for sign in "✓○✗·"] == [1, 1, 1, 37]
    assert "<b>" not in page
