import socket
import subprocess
import sys

import pytest

from dshm_e2e.core import Broken, platforms, until
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options


@pytest.fixture
def pretend(monkeypatch):
    def pretend(system, machine="arm64"):
        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("platform.machine", lambda: machine)

    return pretend


@pytest.mark.parametrize(
    ("system", "machine", "lane", "cause"),
    [
        ("FreeBSD", "amd64", "local", "Linux and macOS only"),
        ("Linux", "aarch64", "local", "needs aapt2"),
        ("Darwin", "arm64", "compose", "containers needs Linux"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_fetched(
    monkeypatch, tmp_path, pretend, system, machine, lane, cause
):
    pretend(system, machine)
    monkeypatch.setenv("DSHM_CACHE", str(tmp_path))

    with pytest.raises(Broken, match=f"{cause}.*container"):
        startup.prepare(Options(lane), with_phone=True)

    assert list(tmp_path.iterdir()) == []


def test_a_mac_without_the_second_address_is_told_how_to_add_it(monkeypatch, pretend):
    def refuse(_):
        raise OSError("Can't assign requested address")

    pretend("Darwin")
    assert platforms.obstacles_to_services() + platforms.obstacles_to_phone() == []
    monkeypatch.setattr("socket.create_server", refuse)
    with pytest.raises(Broken, match=r"sudo ifconfig lo0 alias 127\.0\.0\.254"):
        startup.require_usable(Options())


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
@pytest.mark.parametrize(("work", "state"), [("while True: pass", "R"), ("input()", "S")])
def test_a_busy_process_is_told_from_one_that_waits(pretend, system, work, state):
    pretend(system)
    command = [sys.executable, "-uc", f"print()\n{work}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            assert until(state, lambda: platforms.thread_states(process.pid), lambda seen: seen == [state])
        finally:
            process.kill()


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_a_wait_ends_for_a_change_and_for_a_client(pretend, tmp_path, system):
    pretend(system)
    with socket.create_server(("127.0.0.1", 0)) as server:
        wait = platforms.change_waiter(tmp_path / "a.log", server)
        (tmp_path / "a.log").write_text("A line")
        assert not wait()
        with socket.create_connection(server.getsockname()):
            assert wait()
