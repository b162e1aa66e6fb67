"""What each route costs DSH, and that none of them makes the event loop wait."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import blocking_calls
from live_plugin import Phone, png

from dshm_e2e.core.waiting import until
from dshm_plugin.clock import now_ms
from dshm_plugin.devices import offers
from dshm_plugin.http.routes import ROUTES
from dshm_plugin.owner import state
from dshm_plugin.rights import Rights

S = "/sessions/{sessionId}"
# `list` is the one call that reads all sessions, and `locate` reads one session's header.
CALLS = {
    "POST /pairings": {},
    "DELETE /device": {},
    "GET /capabilities": {},
    "GET /workspaces": {"workspaces": 1},
    "GET /presets": {"presets": 1},
    "GET /models": {"models": 1, "modalities": 2},
    "POST /sessions": {"workspaces": 1, "create": 1},
    "GET /sessions": {"workspaces": 1, "list": 1},
    "GET /commands/{requestId}": {},
    f"GET {S}": {"locate": 2, "snapshot": 1},
    f"GET {S}/events": {"snapshot": 1},
    f"GET {S}/prompt-outcomes": {"locate": 2, "newer": 1},
    "GET /prompt-outcomes": {"locate": 2, "newer": 1},
    f"POST {S}/messages": {"locate": 2, "lastTurnSeq": 1, "prompt": 1},
    f"POST {S}/cancellations": {"locate": 1, "cancel": 1},
    f"POST {S}/queue": {"locate": 1, "updateQueue": 1},
    f"POST {S}/title": {"locate": 1, "rename": 1},
    f"POST {S}/model": {"locate": 1, "models": 1, "selectModel": 1},
    f"POST {S}/answers": {"locate": 2, "projections": 1, "answer": 1},
    f"POST {S}/uploads": {"locate": 2, "workspaces": 1, "checkImage": 1},
    f"DELETE {S}/uploads/{{uploadId}}": {"locate": 1},
    f"GET {S}/attachments/{{id}}": {"locate": 3, "snapshot": 1, "workspaces": 1, "exportImage": 1},
    f"GET {S}/files/{{id}}": {"locate": 3, "snapshot": 1, "workspaces": 1, "exportFile": 1},
}


def tour(host):
    """Uses every route with success. Returns the calls to the bridge that each made."""
    phone, workspace, counted = host.phone(), host.probe.create_workspace("Toured"), {}

    def use(route, action, /, *arguments, **options):
        with host.counting_calls() as counted[route]:
            result = action(*arguments, **options)
        assert getattr(result, "ok", True), result.text
        return result

    def command(route, **body):
        receipt = use(f"POST {route}", phone.command, route.format(sessionId=chat), **body)
        assert receipt["status"] == "accepted", receipt
        return receipt

    with state.opened(host.config) as db:
        token = offers.offer(db, Rights(frozenset(), frozenset()), now_ms() + 60_000)
    body = {"pairingToken": token, "deviceName": "Guest"}
    guest = use("POST /pairings", Phone(host).request, "POST", "/pairings", json=body).json()
    use("DELETE /device", Phone(host, token=guest["deviceToken"]).request, "DELETE", "/device")
    for path in "/capabilities", "/workspaces", "/presets":
        use(f"GET {path}", phone.read, path)
    model = use("GET /models", phone.read, "/models")["default"]

    chat = None
    chat = command("/sessions", workspaceId=workspace)["result"]["sessionId"]
    here, script = f"/sessions/{chat}", host.script()
    command(f"{S}/title", title="Toured")
    command(f"{S}/model", **model)
    uploads = [use(f"POST {S}/uploads", phone.upload, chat, png(), "image/png")]
    uploads += [phone.upload(chat, content) for content in (b"sent", b"withdrawn")]
    *sent, withdrawn = (upload.json()["uploadId"] for upload in uploads)
    use(f"DELETE {S}/uploads/{{uploadId}}", phone.request, "DELETE", f"{here}/uploads/{withdrawn}")
    request_id = command(f"{S}/messages", text=script.marked("Work"), uploadIds=sent)["requestId"]
    use("GET /commands/{requestId}", phone.read, f"/commands/{request_id}")

    script.ask("Colour?", "Red")
    removed = phone.send(chat, "Later")
    waiting = phone.snapshot(chat, lambda snapshot: snapshot["pendingQuestions"])
    command(f"{S}/queue", itemId=waiting["pendingQueue"][0]["id"], action="remove")
    command(f"{S}/answers", callId=waiting["pendingQuestions"][0]["callId"], skip=True)
    until("the model to be asked again", lambda: script.times_asked() == 2)
    command(f"{S}/cancellations", expectedCursor=phone.snapshot(chat)["cursor"])
    image, file = phone.snapshot(chat, lambda snapshot: snapshot["activity"] == "idle")["messages"][0]["attachments"]

    use(f"GET {S}/attachments/{{id}}", phone.get, f"{here}/attachments/{image['id']}")
    use(f"GET {S}/files/{{id}}", phone.get, f"{here}/files/{file['id']}")
    use(f"GET {S}/prompt-outcomes", phone.poll, chat, request_id)
    use("GET /prompt-outcomes", phone.poll, None, removed)
    use(f"GET {S}", phone.read, here)
    use("GET /sessions", phone.read, "/sessions", workspaceId=workspace)
    with host.counting_calls() as counted[f"GET {S}/events"], phone.events(chat) as snapshots:
        next(snapshots)
    return counted


def test_every_route_makes_a_fixed_number_of_calls_and_only_the_list_reads_all_sessions(host):
    lists_before = host.probe.counts()["list"]

    counted = tour(host)

    # These two depend on the clock: the stream's recheck, and the note that an answer has been stored.
    del counted[f"GET {S}/events"]["locate"]
    for calls in counted.values():
        del calls["forgetQuestion"]
    assert counted == CALLS
    assert set(CALLS) == {f"{route.method} {route.path}" for route in ROUTES}
    assert host.probe.counts()["list"] == lists_before + 1


def test_a_held_poll_only_rechecks_once_a_second_even_while_an_answer_streams(host, phone, chat):
    script, request_id = phone.start_task(chat)
    running = phone.poll(chat, request_id)
    polled = threading.Event()

    def stream_words():
        while not polled.wait(0.05):
            script.say("word ")

    with ThreadPoolExecutor() as threads, host.counting_calls() as calls:
        streaming = threads.submit(stream_words)
        try:
            reply = phone.poll(chat, request_id, since=running["token"], waitSeconds=2)
        finally:
            polled.set()
        streaming.result()

    assert reply == running
    assert running["outcomes"][0]["status"] == "running"
    # One on entry, one before the reply and two rechecks, each of which is repeated if its timer fires early.
    assert calls.pop("locate") <= 8
    assert calls == {"newer": 1}


def test_with_32_chats_watched_only_the_one_that_changed_is_read(host):
    phone, tasks = host.phone(), []
    for number in range(32):
        if number == 30:
            host.restart_plugin()  # which forgets the rate of commands
        tasks.append(phone.start_task(host.chat()))
    ids = [request_id for _, request_id in tasks]
    running = phone.poll(None, *ids)
    assert {each["status"] for each in running["outcomes"]} == {"running"}

    with host.counting_calls() as idle:
        assert phone.poll(None, *ids, since=running["token"], waitSeconds=2) == running
    with host.counting_calls() as changing, ThreadPoolExecutor() as threads:
        held = threads.submit(phone.poll, None, *ids, since=running["token"], waitSeconds=20)
        tasks[17][0].finish("Done")
        statuses = [each["status"] for each in held.result()["outcomes"]]

    assert statuses == ["running"] * 17 + ["completed"] + ["running"] * 14
    # Each chat's header on entry, and four more a second.
    assert 32 <= idle.pop("locate") <= 32 + 3 * 4
    assert idle == {}
    assert 1 <= changing["newer"] <= 5, "at most one read for each event of the turn's end"
    for script, _ in tasks:
        script.finish("Done")


def test_no_route_touches_a_file_or_the_database_on_the_event_loop(host, tmp_path):
    notes = tmp_path / "blocking.txt"
    with host.preloading(f"{Path(blocking_calls.__file__).read_text()}\nnote_in({str(notes)!r})"):
        host.restart_plugin()
        before_listening = notes.read_text()
        tour(host)
        while_serving = notes.read_text().removeprefix(before_listening)

    assert "Connection.execute" in before_listening, "the watcher saw nothing"
    assert while_serving == ""
