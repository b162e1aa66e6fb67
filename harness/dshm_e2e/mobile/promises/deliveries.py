"""The promise that every finished answer reaches its Telegram topic in order, or is visibly blocked."""

import re
from collections.abc import Iterator, Sequence

from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.telegram.answers import FinishedAnswer, finished_answers
from dshm_e2e.mobile.telegram.record import Part, Place, TelegramRecord

MAX_ANSWER_BYTES = 64 * 1024
# Markdown may be shown in many ways, so only an answer without any is compared.
_MARKDOWN = re.compile(r"[\\`*_~\[<>#&|]|^\s*([-+=]|\d+[.)])", re.MULTILINE)


def undelivered(history: History) -> Iterator[str]:
    if not (record := history.telegram):
        return
    for answer in (each for journal in history.journals.values() for each in finished_answers(journal)):
        places = {record.owed[marker]: marker for marker in answer.runs if marker in record.owed}
        for place, marker in places.items():
            runs = {run for each, run in answer.runs.items() if record.owed.get(each) == place}
            if why := _breach(record, answer, runs, place):
                yield f"the answer to {marker} {why}"


def _breach(record: TelegramRecord, answer: FinishedAnswer, runs: set[str], place: Place) -> str | None:
    arrived = [(each.place, part) for each in record.messages() if (part := each.part) and part.run in runs]
    if any(where != place for where, _ in arrived):
        return "went to another topic"
    # A repeat is lawful if it is the very same part.
    parts = list(dict.fromkeys(part for _, part in arrived))
    if (numbers := [part.number for part in parts]) != list(range(1, len(parts) + 1)):
        return f"came as the parts {numbers}"
    if parts and len(parts) == parts[0].of:
        return None if _is_intact(answer.text, parts) else "came with other words than the agent's"
    if runs & (record.blocked | record.deleted):
        return None
    return f"is not shown as blocked, yet {f'only {len(parts)} of {parts[0].of} parts' if parts else 'no part'} came"


def _is_intact(text: str, parts: Sequence[Part]) -> bool:
    if _MARKDOWN.search(text) or len(text.encode()) > MAX_ANSWER_BYTES:
        return True
    return "".join(text.split()) in "".join(word for part in parts for word in part.body.split())
