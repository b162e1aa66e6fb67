from dshm_e2e.core import EventLog, Gap, Given, Observer, Observers, Step, observers


def test_each_starts_once_it_has_what_it_needs_and_one_that_fails_leaves_a_gap(monkeypatch):
    monkeypatch.setattr(observers, "OBSERVERS", [])

    class Late(Observer):
        word: Given[str]

        order, slow = 2, True

        def events(self, seen):
            yield Step(1, f"{self.word} after {len(seen.events)}")

    class Blind(Observer):
        def events(self, seen):
            raise OSError("gone")

    watching = Observers(EventLog())
    watching.start({})
    assert [type(event) for event in watching.history().events] == [Gap]
    watching.start({"word": "seen"})
    assert watching.history(whole=False).of(Step) == []
    assert [line.split(None, 2)[2] for line in watching.history().text().splitlines()] == [
        "seen after 1",
        "Blind failed: OSError('gone')",
    ]
