"""Every finished answer reaches its topic whole and in order, or is visibly blocked."""

from collections.abc import Iterator

from markdown_it import MarkdownIt

from dshm_e2e.core import Case, History, breached, excused, kept, promise
from dshm_e2e.mobile.events import Sent
from dshm_e2e.mobile.telegram.answers import FinishedAnswer
from dshm_e2e.mobile.telegram.calls import BotCall, Place, posted
from dshm_e2e.mobile.telegram.events import CopyingSet, RunBlocked, RunDeleted, TaskWritten

MAX_ANSWER_BYTES = 64 * 1024
# An answer over the limit is cut short, but no text is so dense that fewer characters than these are left.
UNCUT_CHARACTERS = MAX_ANSWER_BYTES // 8

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
# Before and after these a reader is shown something that the answer does not spell: a bullet, an address, a rule.
_DECORATED = ("list_item", "link", "image", "blockquote", "hr", "heading", "fence", "th", "td")


@promise("Delivered or visibly blocked", eventual=True)
def delivered_or_blocked(history: History) -> Iterator[Case]:
    owed = {written.marker: written.place for written in history.of(TaskWritten)}
    for send in history.of(Sent):
        places = [copying.place for copying in history.of(CopyingSet) if copying.time <= send.time]
        if places and places[-1]:
            owed[send.marker] = places[-1]
    for answer in history.of(FinishedAnswer):
        for place, marker in {owed[marker]: marker for marker in answer.runs if marker in owed}.items():
            runs = {run for each, run in answer.runs.items() if owed.get(each) == place}
            yield _case(history, f"the answer to {marker}", answer, runs, place)


def _case(history: History, what: str, answer: FinishedAnswer, runs: set[str], place: Place) -> Case:
    calls = [
        call for call in history.of(BotCall) if call.message and call.message.part and call.message.part.run in runs
    ]
    messages = posted(calls)
    # A repeat is lawful if it is the very same part.
    parts = list(dict.fromkeys(message.part for message in messages if message.part))
    if any(message.place != place for message in messages):
        return breached(f"{what} went to another topic", answer, *calls)
    if (numbers := [part.number for part in parts]) != list(range(1, len(parts) + 1)):
        return breached(f"{what} came as the parts {numbers}", answer, *calls)
    if parts and len(parts) == parts[0].of:
        if _says(answer.text, "".join(part.body for part in parts)):
            return kept(f"{what} came whole", answer, *calls)
        return breached(f"{what} came with other words than the agent's", answer, *calls)
    if shown := [blocked for blocked in history.of(RunBlocked) if blocked.run in runs]:
        return kept(f"{what} is shown as blocked", answer, *shown)
    if deletions := [deleted for deleted in history.of(RunDeleted) if deleted.run in runs]:
        return excused(f"{what} was deleted by a user", answer, *deletions)
    came = f"only {len(parts)} of {parts[0].of} parts" if parts else "no part"
    return breached(f"{what} is not shown as blocked, yet {came} came", answer, *calls)


def _says(markdown: str, shown: str) -> bool:
    """Whether each run of the answer's text is shown, in order. Only white space and formatting may differ."""
    text = "".join(_plain(markdown))
    if len(markdown.encode()) > MAX_ANSWER_BYTES:
        text = text[:UNCUT_CHARACTERS]
    rest = "".join(shown.split())
    for piece in filter(None, "".join(text.split()).split("\0")):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def _plain(markdown: str) -> Iterator[str]:
    """Its text, with NUL where more may be shown. The parser lets no NUL of the answer's own through."""
    for block in _MARKDOWN.parse(markdown):
        for token in block.children or [block]:
            gap = "\0" * token.type.startswith(_DECORATED)
            yield gap + ("" if token.type == "image" else token.content) + gap
