"""Turns Allure's results into one HTML file."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dshm_e2e import toolchain

CATEGORIES = [
    {"name": "The product failed", "matchedStatuses": ["failed"]},
    {"name": "The harness or its environment broke", "matchedStatuses": ["broken"]},
]
# Allure has no switch for its usage statistics, and a report must make no request.
_ANALYTICS = re.compile(rb'<script async src="https://www\.googletagmanager\.com/[^>]*></script>')


def allure_cli() -> list[Path]:
    return [toolchain.node_bin() / "node", toolchain.npm("allure", "allure@3.18") / "node_modules/allure/cli.js"]


def write_html(results: Path, html: Path, title: str, facts: Mapping[str, str]) -> None:
    """`facts` head the report's first page."""
    (results / "categories.json").write_text(json.dumps(CATEGORIES))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Allure reads its argument as a pattern, and a path may hold any character.
        shutil.copytree(results, scratch / "results")
        (scratch / "allurerc.json").write_text(json.dumps({"name": title, "output": "site", "variables": facts}))
        options = ["--single-file", "--report-language", "en", "--group-by", "feature"]
        toolchain.run([*allure_cli(), "awesome", "results", *options], cwd=scratch)
        html.write_bytes(_ANALYTICS.sub(b"", (scratch / "site" / "index.html").read_bytes()))
