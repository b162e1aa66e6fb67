"""Events as DSH writes them, without the fields that the plugin does not read."""


def numbered(*events, first=0):
    return [{"seq": seq, "time": 1000 + seq, **each} for seq, each in enumerate(events, first)]


def event(kind, /, **data):
    return {"type": kind, "data": data}


def entry(rpc_id, text="Hello", kind="user", parts=()):
    content = [{"type": "text", "text": text}, *parts]
    return {"id": f"id-{rpc_id}", "content": content, "source": {"kind": kind, "rpcId": rpc_id}}


def inserted(*rpc_ids, start=0, target="next-turn"):
    return event("agent/inbox/spliced", target=target, start=start, inserted=list(map(entry, rpc_ids)))


def removed(start=0, count=1, target="next-turn", **outcome):
    return event("agent/inbox/spliced", target=target, start=start, removedCount=count, inserted=[], **outcome)


def started(turn=1):
    return event("turn/start", turn=turn)


def ended(kind="completed", turn=1, **reason):
    return event("turn/end", turn=turn, reason={"kind": kind, **reason})


def prompt(rpc_id, *arguments, surface="append", **options):
    return {**event("user/message", **entry(rpc_id, *arguments, **options)), "surfaceOp": surface}


def answer(text):
    message = {"id": f"id-{text}", "content": [{"type": "text", "text": text}]}
    return {**event("assistant/message", message=message), "surfaceOp": "append"}


def called(call_id, name="ask_user_question"):
    return event("tool/call", callId=call_id, name=name)


def returned(call_id, text="{}", **more):
    return event("tool/result", message={"toolCallId": call_id, "content": [{"type": "text", "text": text}]}, **more)
