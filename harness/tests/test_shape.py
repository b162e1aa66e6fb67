"""What `docs/architecture.md` says of the harness's shape, where import-linter cannot hold it."""

import ast
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import dshm_e2e

PACKAGE = Path(dshm_e2e.__file__).parent
SOURCES = {str(file.relative_to(PACKAGE)): file.read_text() for file in PACKAGE.rglob("*.py")}


def test_one_class_name_means_one_thing():
    trees = map(ast.parse, SOURCES.values())
    names = Counter(
        node.name.lstrip("_") for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_the_lower_wings_hold_no_word_of_the_product():
    word = re.compile(r"\b(dsh|chats?|receipts?|relay|telegram)\b", re.IGNORECASE)
    lower = {name: text for name, text in SOURCES.items() if name.startswith(("core/", "net/", "phone/"))}
    assert {name: found for name, text in lower.items() if (found := word.findall(text.replace("_", " ")))} == {}


def test_the_harness_loads_without_the_telegram_folder(tmp_path):
    shutil.copytree(
        PACKAGE, tmp_path / "harness" / "dshm_e2e", ignore=shutil.ignore_patterns("telegram", "__pycache__")
    )
    (tmp_path / "test_it.py").write_text(
        "import pkgutil, importlib, dshm_e2e\n"
        "from dshm_e2e.core.promises import PROMISES\n"
        "def test_it(request):\n"
        "    for module in pkgutil.walk_packages(dshm_e2e.__path__, 'dshm_e2e.'):\n"
        "        importlib.import_module(module.name) if '__main__' not in module.name else None\n"
        "    assert dshm_e2e.Phone.kill_app and not hasattr(dshm_e2e, 'Topic') and 'No orphan' in PROMISES\n"
        "    assert request.config.pluginmanager.has_plugin('dshm_e2e.mobile.fixtures')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-pno:schemathesis", "test_it.py"]
    done = subprocess.run(
        command, cwd=tmp_path, env={"PYTHONPATH": tmp_path / "harness"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
