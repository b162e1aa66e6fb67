"""The short Markdown summary for a release's notes."""

import re
from collections.abc import Iterable

from dshm_e2e.core.masking import mask
from dshm_e2e.run.release.dossier import Dossier

RED_LINES = 10
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$]")


def render(dossier: Dossier) -> str:
    parts = [
        "## End-to-end evidence",
        f"**{literal(dossier.verdict)}**",
        _table(("Tested", "Version"), dossier.facts().items()),
    ]
    if red := dossier.red_lines():
        more = [f"And {len(red) - RED_LINES} more, in the report"] if len(red) > RED_LINES else []
        parts += ["### Red scenarios", _list([*red[:RED_LINES], *more])]
    if dossier.trials:
        rows = (
            (
                t.bug.name,
                t.bug.symptom,
                t.with_bug.status,
                t.without.status,
                f"NO. {t.objection}" if t.objection else "yes",
            )
            for t in dossier.trials
        )
        parts += [
            "### Field bugs",
            "Each is put back into a copy of the source. Its scenario must fail with it, and pass without.",
            _table(("Bug", "Symptom", "With", "Without", "Caught"), rows),
        ]
    return "\n\n".join([*parts, "### Not run", _list(dossier.not_run())]) + "\n"


def literal(text: str) -> str:
    """One line of Markdown that shows exactly these words. An @name in release notes would notify a stranger."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(mask(text).split())).replace("@", "@\N{WORD JOINER}")


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(map(literal, row))} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {literal(line)}" for line in lines)
