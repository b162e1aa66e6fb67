import asyncio
import json

from dshm_e2e.core import until
from dshm_e2e.phone.embedded.process.jvm import Jvm


async def test_what_was_logged_before_a_kill_arrives_and_nothing_else_does(tmp_path):
    sent = "\n".join(json.dumps({"call": call, "arguments": {"n": 1}}) for call in ("notify", "log"))
    script = ["sh", "-c", 'echo "$0" >&0; touch "$1"; exec cat', sent, tmp_path / "sent"]
    jvm = Jvm(lambda _: script, tmp_path)
    await asyncio.to_thread(until, "it to write", (tmp_path / "sent").exists)
    jvm.kill()

    heard = []
    await jvm.serve(lambda *call: heard.append(call))

    assert heard == [("log", {"n": 1, "pid": jvm.pid})]
