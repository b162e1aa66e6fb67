"""Copies raw results into the form in which the report shows them."""

import base64
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

from dshm_e2e.run.report import results, wording
from dshm_e2e.run.report.evidence import TIMELINE
from dshm_e2e.run.report.results import RED, Entry
from dshm_e2e.run.report.size_limit import Luggage

_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def present(sources: Iterable[Path], target: Path) -> None:
    luggage = Luggage()
    entries: list[tuple[str, Entry]] = []
    for source in sources:
        tests = [_readable(result, source) for result in results.read(source)]
        fixtures = [kept for container in results.read(source, "container") if (kept := _telling(container))]
        red = {test["uuid"] for test in tests if test["status"] in RED}
        for entry in (*tests, *fixtures):
            is_red = not red.isdisjoint([entry["uuid"], *entry.get("children", ())])
            for attachment in results.attachments(entry):
                luggage.add(attachment, source, red=is_red)
        entries += [*(("result", test) for test in tests), *(("container", container) for container in fixtures)]
    luggage.pack(target)
    for kind, entry in entries:
        results.write(target, entry, kind)


def _readable(result: Entry, source: Path) -> Entry:
    """Its name is a sentence, and its timeline stands under its description, where it shows without a click."""
    html = result.get("descriptionHtml") or _MARKDOWN.render(result.get("description", ""))
    others = []
    for attachment in result.get("attachments", ()):
        if attachment["name"] == TIMELINE:
            data = base64.b64encode(results.content(attachment, source)).decode()
            html += f'<img alt="{TIMELINE}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
        else:
            others.append(attachment)
    name = wording.sentence(result["name"]) if result["name"].startswith("test_") else result["name"]
    return {**result, "name": name, "descriptionHtml": html, "attachments": others}


def _telling(container: Entry) -> Entry | None:
    """Without the fixtures that passed in silence."""
    kept = {
        kind: [f for f in container.get(kind, ()) if f.get("steps") or f.get("attachments") or f.get("status") in RED]
        for kind in ("befores", "afters")
    }
    return {**container, **kept} if any(kept.values()) else None
