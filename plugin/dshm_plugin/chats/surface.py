"""Which of a journal's messages still stand, once compaction has replaced others."""

from collections.abc import Sequence

from dshm_plugin.dsh.channel import Json


class Unsupported(Exception):
    """The journal holds something that this plugin cannot show truthfully."""


def remaining(events: Sequence[Json]) -> list[Json]:
    """The end of the conversation, as far as the end of its journal proves it.

    A replacement takes the place of what it replaces, so order in the conversation is not order of `seq`.
    """
    surface: list[Json] = []
    for event in events:
        match event.get("surfaceOp"):
            case None:
                pass
            case "append":
                surface.append(event)
            case {"op": "replace", "startSeq": int(start), "endSeq": int(end)}:
                _replace(surface, start, end, event)
            case _:
                raise Unsupported
    return surface


def _replace(surface: list[Json], start_seq: int, end_seq: int, replacement: Json) -> None:
    positions = {event["seq"]: position for position, event in enumerate(surface)}
    if end_seq not in positions:
        if start_seq in positions:
            raise Unsupported
        # All of it lies before the part that was read, and so does its replacement.
        return
    start, end = positions.get(start_seq, 0), positions[end_seq]
    if start > end:
        raise Unsupported
    surface[start : end + 1] = [replacement]
