"""A real Selenium hub with real nodes, all started by the commands that a user would type."""

import contextlib
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import psutil
import pytest

from dshm_e2e import subrun
from dshm_e2e.grid import status
from dshm_e2e.processes import Sandbox
from dshm_e2e.processes.ports import listening

DSHM_E2E = [sys.executable, "-m", "dshm_e2e"]
# The first test leaves a file when it is in mid-scenario, and goes on when the file is taken away.
SCENARIOS = """
from pathlib import Path
from dshm_e2e import Answer
from dshm_e2e.waiting import until

def test_loses_its_node(phone, chat):
    task = phone.send(chat, "Count the files")
    phone.go_home()
    (flag := Path(__file__).with_name("waiting")).touch()
    until("the node to be taken away", lambda: not flag.exists())
    task.finish("Twelve")
    phone.shade.expect(Answer(chat.title))

def test_comes_next(phone, chat):
    phone.send(chat, "Count them again").finish("Thirteen")
    phone.expect_text("Thirteen")
"""


@dataclass
class Grid:
    sandbox: Sandbox
    url: str
    nodes: dict = field(default_factory=dict)

    def add_nodes(self, count):
        for _ in range(count):
            url = f"http://127.0.0.1:{(port := self.sandbox.port())}"
            command = [*DSHM_E2E, "phone", f"--hub={self.url}", f"--port={port}"]
            self.nodes[url] = self.sandbox.child(
                f"node {port}", command, lambda u=url: u in status.live_nodes(self.url)
            )
            self.nodes[url].launch()
        for node in self.nodes.values():
            node.start()

    def busy_node(self):
        """Every process of its machine."""
        (url,) = (url for url, sessions in status.live_nodes(self.url).items() if sessions)
        return psutil.Process(self.nodes[url].pid).children(recursive=True)


@pytest.fixture
def grid():
    with Sandbox() as sandbox:
        *_, port = (sandbox.port() for _ in range(3))
        sandbox.child("hub", [*DSHM_E2E, "hub", f"--port={port}"], lambda: listening(port)).start()
        yield Grid(sandbox, f"http://127.0.0.1:{port}")


def test_core_scenarios_pass_on_two_nodes(grid, tmp_path):
    grid.add_nodes(2)
    sessions = {url: set() for url in grid.nodes}

    with watching(lambda: [sessions[url].update(ids) for url, ids in status.live_nodes(grid.url).items()]):
        results = subrun.run(["-m", "core", "-n", "2", f"--appium={grid.url}"], tmp_path)

    assert {name: result.message for name, result in results.items() if result.status != "passed"} == {}
    sessions = {url: ids - {"reserved"} for url, ids in sessions.items()}  # the hub's word for one that is opening
    assert all(sessions.values()), "Each node should have had scenarios"
    assert sum(map(len, sessions.values())) == len(results), "Each should have kept one session, through reboots too"
    assert not any(status.live_nodes(grid.url).values()), "Every phone should have been given back"


@pytest.mark.parametrize(
    ("fault", "nodes", "following"),
    [(signal.SIGKILL, 2, "passed"), (signal.SIGSTOP, 2, "passed"), (signal.SIGKILL, 1, "broken")],
    ids=["killed", "silent", "the last one"],
)
def test_losing_a_node_breaks_its_scenario_and_hangs_nothing(grid, tmp_path, fault, nodes, following):
    grid.add_nodes(nodes)
    (tmp_path / "test_them.py").write_text(SCENARIOS)
    flag, victims, seen_at = tmp_path / "waiting", [], {}

    def strike():
        if flag.exists():
            victims.extend(grid.busy_node())
            for process in victims:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(fault)
            seen_at["fault"] = time.monotonic()
            flag.unlink()

    def note(line):
        if ended := re.search(r"::(test_\w+) [A-Z]+", line):
            seen_at.setdefault(ended[1], time.monotonic())

    try:
        with watching(strike):
            results = subrun.run([str(tmp_path / "test_them.py"), f"--appium={grid.url}"], tmp_path / "out", note)
    finally:
        for process in victims:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

    print({name: f"{at - seen_at['fault']:.0f} s after the fault" for name, at in seen_at.items()}, results)
    lost, next_one = results["test_loses_its_node"], results["test_comes_next"]
    assert (lost.status, next_one.status) == ("broken", following)
    assert "The Grid's phone is lost" in lost.first_line
    assert following == "passed" or "has no node that is up" in next_one.first_line


@contextlib.contextmanager
def watching(look):
    stop = threading.Event()

    def keep_looking():
        while not stop.wait(0.3):
            look()

    with ThreadPoolExecutor(1) as pool:
        looking = pool.submit(keep_looking)
        try:
            yield
        finally:
            stop.set()
        looking.result()
