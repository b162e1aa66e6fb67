from live_plugin import error_of, new_id


def said(snapshot):
    return [(each["role"], each["text"]) for each in snapshot["messages"] if each.get("kind") != "context"]


def test_a_chat_made_on_the_phone_is_listed_while_a_blank_desktop_chat_is_not(host, phone, chat):
    preset = phone.read("/presets")["items"][-1]["id"]
    receipt = phone.command("/sessions", workspaceId=host.workspace, presetId=preset)

    listed = {each["id"] for each in phone.read("/sessions", limit=100)["items"]}
    assert receipt["result"] == {"sessionId": f"session-{receipt['requestId']}"}
    assert receipt["result"]["sessionId"] in listed
    assert chat not in listed
    assert error_of(phone.post("/sessions", workspaceId=host.workspace, presetId="none")) == (400, "invalid_request")
    assert error_of(phone.post("/sessions", workspaceId=new_id())) == (403, "forbidden")


def test_a_stream_shows_the_answer_as_it_is_written(phone, chat):
    with phone.events(chat) as snapshots:
        assert next(snapshots)["messages"] == []
        script, request_id = phone.start_task(chat)
        script.say("Half")
        writing = next(each for each in snapshots if each["messages"] and each["messages"][-1].get("provisional"))
        script.finish(" and whole")
        done = next(each for each in snapshots if each["activity"] == "idle")

    assert (writing["activity"], writing["messages"][-1]["text"]) == ("running", "Half")
    assert said(done) == [("user", script.marked("Work")), ("assistant", "Half and whole")]
    assert done["messages"][0].items() >= {"requestId": request_id, "delivery": "queue", "kind": "message"}.items()


def test_pages_cover_the_list_once_in_order(host, phone):
    workspace = host.probe.create_workspace("Paged")
    made = [phone.command("/sessions", workspaceId=workspace)["result"]["sessionId"] for _ in range(3)]

    first = phone.read("/sessions", workspaceId=workspace, limit=2)
    second = phone.read("/sessions", workspaceId=workspace, limit=2, cursor=first["nextCursor"])

    assert [each["id"] for each in first["items"] + second["items"]] == made[::-1]
    assert second["nextCursor"] is None
    assert "activeItems" not in second
    assert error_of(phone.get("/sessions", cursor=first["nextCursor"])) == (400, "invalid_request")
    assert host.phone().get("/sessions", workspaceId=workspace, cursor=first["nextCursor"]).status_code == 400


def test_rename_and_model_show_in_the_snapshot(phone, chat):
    catalog = phone.read("/models")
    default = catalog["default"]
    assert {each["id"]: each["supportsImages"] for each in catalog["items"]} == {
        "deepseek-flash": True,
        "deepseek-v4-pro": False,
    }

    assert phone.command(f"/sessions/{chat}/title", title="  Отчёт <b> ")["status"] == "accepted"
    chosen = {"provider": default["provider"], "model": default["model"], "reasoningEffort": "low"}
    assert phone.command(f"/sessions/{chat}/model", **chosen)["status"] == "accepted"
    unknown = phone.command(f"/sessions/{chat}/model", **chosen | {"reasoningEffort": "heroic"})

    snapshot = phone.snapshot(chat)
    assert snapshot["session"]["title"] == "Отчёт <b>"
    assert snapshot["model"] == {"provider": default["provider"], "id": default["model"], "reasoningEffort": "low"}
    assert (unknown["status"], unknown["error"]["code"]) == ("rejected", "invalid_request")


def test_a_long_chat_shows_its_end_and_then_only_what_compaction_has_left(host, phone, chat):
    script, request_id = phone.start_task(chat)
    for number in range(105):
        host.probe.prompt(chat, f"Old {number} " + "words " * 50, "steer")
    script.finish("Done")
    phone.outcome(chat, request_id, "completed")
    long = phone.snapshot(chat, lambda snapshot: snapshot["activity"] == "idle")

    host.probe.compact(chat)
    host.desktop_turn(chat, "New")
    with host.counting_calls() as calls:
        compacted = phone.snapshot(chat)

    assert (len(long["messages"]), long["hasMore"], "notice" in long) == (100, True, True)
    assert said(long)[-2][1].startswith("Old 104")
    assert (compacted["messages"][0]["kind"], compacted["hasMore"], calls["older"]) == ("context", False, 1)
    assert [text for role, text in said(compacted) if role == "user"] == ["New"]


def test_a_long_reply_is_gzipped_only_for_a_phone_that_accepts_it(host, phone, chat):
    host.desktop_turn(chat, "words " * 500)
    plain = phone.snapshot(chat, lambda snapshot: snapshot["activity"] == "idle")

    def coding(path, accepted):
        reply = phone.request("GET", path, {"Accept-Encoding": accepted})
        assert path == "/capabilities" or reply.json() == plain
        return reply.headers.get("Content-Encoding")

    assert {coding(f"/sessions/{chat}", each) for each in ("gzip", "br, GZIP ; q=0.001", "gzip;q=1.0")} == {"gzip"}
    assert {coding(f"/sessions/{chat}", each) for each in ("identity", "gzip;q=0", "gzip;q=0.00", "x-gzipped")} == {
        None
    }
    assert coding("/capabilities", "gzip") is None


def test_with_folders_in_the_configuration_each_has_its_own_rights(host, chat, tmp_path):
    folders = [{"id": name, "name": name, "path": str(tmp_path / name)} for name in ("open", "shown", "secret")]
    for folder in folders:
        (tmp_path / folder["id"]).mkdir()
    with host.configured(workspaces=folders, workspaceSource=None):
        owner, guest = host.phone(), host.phone(read=["open", "shown"], execute=["open"])
        chats = [owner.command("/sessions", workspaceId=each["id"])["result"]["sessionId"] for each in folders]

        assert [(each["id"], each["canExecute"]) for each in guest.read("/workspaces")["items"]] == [
            ("open", True),
            ("shown", False),
        ]
        assert {each["id"] for each in guest.read("/sessions")["items"]} == set(chats[:2])
        assert guest.command(f"/sessions/{chats[0]}/title", title="Mine")["status"] == "accepted"
        assert [guest.post(f"/sessions/{each}/title", title="Mine").status_code for each in chats[1:]] == [403, 404]
        assert owner.get(f"/sessions/{chat}").status_code == 404
