"""Gives a stack's DSH a long history."""

import itertools
import json
import shutil
import sys
import uuid
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.core.processes import Child
from dshm_e2e.mobile.stack.stack import Stack

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ORIGINALS = 40
JOURNAL = "session.v4.jsonl.zstd"


def add(stack: Stack, count: int) -> None:
    """Chats with a finished turn each, on disk and not in memory, as an owner's old chats are.

    DSH takes over a tenth of a second to make one. So it makes forty, and the rest are their files under new ids.
    """
    probe = stack.probe
    chat_ids = [probe.create_chat(stack.workspace_id, f"Old chat {number}") for number in range(ORIGINALS)]
    for chat_id in chat_ids:
        probe.prompt(chat_id, "Hello")
        probe.call("idle", sessionId=chat_id)
        probe.call("flush", sessionId=chat_id)
    dsh = stack.services["dsh"]
    dsh.stop()
    assert isinstance(dsh, Child)
    home = dsh.directory / "dsh_home"
    chat_ids += [_copy(home, original) for original in itertools.islice(itertools.cycle(chat_ids), count - ORIGINALS)]
    registry = home / "storages" / "workspace.json"
    stored = json.loads(registry.read_bytes())
    stored["tables"]["workspaces"][stack.workspace_id]["sessionIds"] = chat_ids
    registry.write_text(json.dumps(stored))
    stack.heal()

    listed = sum(not item["blank"] for item in probe.controller("list")["items"])
    if listed != count or not any(event["type"] == "turn/end" for event in probe.journal(chat_ids[-1])):
        raise Broken(f"DSH lists {listed} of {count} chats, or cannot read the last. Has its storage changed?")


def _copy(home: Path, original: str) -> str:
    """A journal is a run of Zstandard frames, of which only the first names the chat."""
    chat_id = f"session-{uuid.uuid4()}"
    (project,) = (home / "sessions").iterdir()
    frames = zstd.ZstdDecompressor()
    header = frames.decompress((project / original / JOURNAL).read_bytes()).replace(original.encode(), chat_id.encode())
    (project / chat_id).mkdir()
    checked: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}
    (project / chat_id / JOURNAL).write_bytes(zstd.compress(header, options=checked) + frames.unused_data)
    summaries = home / "storages" / "session_projcache" / "sessions"
    shutil.copy(summaries / f"{original}.json", summaries / f"{chat_id}.json")
    return chat_id
