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
