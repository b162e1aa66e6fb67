"""A sound history of one task, for tests that show a promise the same history with one thing wrong."""

from dshm_e2e.core import History, Secret
from dshm_e2e.core.promises import judge
from dshm_e2e.mobile import catalog
from dshm_e2e.mobile.app.notices import Answer, Ongoing
from dshm_e2e.mobile.app.shade import Posted
from dshm_e2e.mobile.dsh.journal import read_prompts
from dshm_e2e.mobile.events import Sent
from dshm_e2e.mobile.exchanges import Exchange

MARKER = "task-0123456789"
OTHER = "task-aaaaaaaaaa"
ENDED = 20
HEARD = 21
POSTED = 21.5
SENT = Sent(9, "chat", MARKER)
ANSWER = Posted(POSTED, Answer("Chat"), "chat")

catalog.load()


def entry(time, kind, **data):
    return {"type": kind, "time": time * 1000, "data": data}


def message(marker=MARKER, *attachments):
    return {"id": marker, "source": {"kind": "user"}, "content": [{"type": "text", "text": marker}, *attachments]}


def send(request_id="r1", receipt="accepted", marker=MARKER, **more):
    request = {"requestId": request_id, "text": marker, **more}
    reply = {"requestId": request_id, "status": receipt}
    return Exchange(10, "POST", "/v1/sessions/chat/messages", 11, 200, True, request, reply)


def poll(status, ended=HEARD, request_id="r1", **more):
    reply = {"outcomes": [{"requestId": request_id, "status": status, **more}]} if ended else {}
    return Exchange(12, "GET", f"/v1/prompt-outcomes?requestId={request_id}", ended, 200, bool(ended), reply=reply)


def running(*attachments, marker=MARKER):
    return [
        entry(10, "agent/inbox/spliced", target="next-turn", start=0, inserted=[message(marker, *attachments)]),
        entry(11, "turn/start", turn=1),
        entry(11, "agent/inbox/spliced", target="next-turn", start=0, removedCount=1, inserted=[]),
        entry(11, "user/message", **message(marker, *attachments)),
    ]


def ended(kind="completed", **more):
    return entry(ENDED, "turn/end", turn=1, reason={"kind": kind, **more})


def prompts(journal, chat_id="chat"):
    return list(read_prompts(chat_id, journal).values())


def history(*more, journal=None, sends=(SENT,), exchanges=None, posts=None, taken=90):
    events = [
        Secret(0, "s3cret"),
        *sends,
        *([send(), poll("completed")] if exchanges is None else exchanges),
        *prompts([*running(), ended()] if journal is None else journal),
        *([Posted(10, Ongoing(), None), ANSWER] if posts is None else posts),
    ]
    return History([*events, *more], taken=taken)


def broken(history):
    """The names of the promises that it breaks."""
    verdicts = judge(history)
    assert [verdict.error for verdict in verdicts if verdict.error] == []
    return [verdict.promise for verdict in verdicts if verdict.breached]


def findings(promise, history):
    return [case.finding for case in promise.judge(history).cases]
