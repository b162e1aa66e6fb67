"""A real Selenium hub with real nodes, all started by the commands that a user would type."""

import contextlib
import re
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest

from dshm_e2e.core.control import http_session
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.grid import password, status
from dshm_e2e.phone.grid.lease import Lease
from dshm_e2e.run import subrun

DSHM_E2E = [sys.executable, "-m", "dshm_e2e"]
OPEN, GUARDED = "127.0.0.1", "127.0.0.2"
# The first test leaves a file when it is in mid-scenario, and goes on when the file is taken away.
SCENARIOS = """
from pathlib import Path
from dshm_e2e import Answer
from dshm_e2e.core import until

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
    host: str
    nodes: dict = field(default_factory=dict)

    def add_nodes(self, count):
        for _ in range(count):
            url = f"http://{self.host}:{(port := self.sandbox.port())}"
            command = [*DSHM_E2E, "phone", f"--hub={self.url}", f"--host={self.host}", f"--port={port}"]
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
def grid(request):
    host = getattr(request, "param", OPEN)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex((host, port)) == 0

    with Sandbox() as sandbox:
        *_, port = (sandbox.port() for _ in range(3))
        sandbox.child("hub", [*DSHM_E2E, "hub", f"--host={host}", f"--port={port}"], listening).start()
        yield Grid(sandbox, f"http://{host}:{port}", host)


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


@pytest.mark.parametrize("grid", [GUARDED], indirect=True)
def test_beyond_127_0_0_1_only_the_password_opens_a_grid_and_nothing_shows_it(grid, tmp_path):
    grid.add_nodes(1)
    (tmp_path / "test_them.py").write_text(SCENARIOS)
    processes = psutil.Process().children(recursive=True)
    commands = [" ".join(process.cmdline()) for process in processes]
    logs = [log for process in processes for log in Path(process.cwd()).glob("output.log")]
    sockets = [each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"]
    exposed = {f"http://{ip}:{port}" for ip, port in sockets if ip.removeprefix("::ffff:") != "127.0.0.1"}

    results = subrun.run([f"{tmp_path}/test_them.py::test_comes_next", f"--appium={grid.url}"], tmp_path / "out")

    assert results["test_comes_next"].status == "passed"
    assert exposed == {grid.url, *grid.nodes}
    with http_session() as http:
        assert {http.get(f"{url}/status").status_code for url in exposed} == {401}
    shown = commands + [file.read_text(errors="replace") for file in (*tmp_path.rglob("*"), *logs) if file.is_file()]
    secrets = (password.password(), password.authorization().split()[1])
    assert sum(secret in text for secret in secrets for text in shown) == 0


def test_a_node_beyond_127_0_0_1_joins_a_hub_that_has_no_password(grid):
    grid.host = GUARDED
    grid.add_nodes(1)
    with contextlib.closing(Lease(grid.url, {})) as lease:
        assert lease.api_level() == 36


@pytest.mark.parametrize(
    ("grid", "fault", "nodes", "following"),
    [
        (OPEN, signal.SIGKILL, 2, "passed"),
        (OPEN, signal.SIGSTOP, 2, "passed"),
        (OPEN, signal.SIGKILL, 1, "broken"),
        (GUARDED, signal.SIGKILL, 1, "broken"),
    ],
    ids=["killed", "silent", "the last one", "behind the proxies"],
    indirect=["grid"],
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
