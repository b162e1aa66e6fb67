import pytest

from dshm_plugin.chats import authors


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ({"kind": "webhook", "form": "notice"}, "agent_event"),
        ({"kind": "working-directory"}, "context"),
        ({"kind": "new", "form": "snapshot"}, "context"),
        ({"kind": "user-question-reply"}, None),
        ({"kind": "user", "form": "notice"}, "message"),
    ],
)
def test_only_what_a_person_may_have_written_stays_ordinary(source, kind):
    assert authors.kind_of(source) == kind
