"""How `dshm-e2e` finds its verbs, reads their arguments, completes them and ends."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dshm_e2e.run import cli, commands, entry
from dshm_e2e.run.commands import release_report

PROGRAM = Path(sys.executable).with_name("dshm-e2e")
VERBS = [file.stem.replace("_", "-") for file in sorted(Path(commands.__file__).parent.glob("[a-z]*.py"))]


@pytest.fixture
def status(monkeypatch):
    def status(*words):
        monkeypatch.setattr(sys, "argv", ["dshm-e2e", *words])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        monkeypatch.setattr(cli.gc, "freeze", lambda: None)
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code

    return status


@pytest.mark.parametrize("words", [[], ["-h"], ["--help"]])
def test_the_overview_gives_each_verb_with_the_first_line_of_its_help(status, capsys, words):
    assert status(*words) == 0
    overview = " ".join(capsys.readouterr().out.split())
    assert [verb for verb in VERBS if f"{verb} {cli.load(verb).help.splitlines()[0]}" not in overview] == []


@pytest.mark.parametrize("verb", VERBS)
def test_each_verb_has_help(status, capsys, verb):
    assert status(verb, "-h") == 0
    assert capsys.readouterr().out.startswith(f"Usage: dshm-e2e {verb} ")


@pytest.mark.parametrize(
    "words",
    [
        ["-k", "not slow", "-m", "core", "-x", "--pdb", "-n", "2", "a/test_b.py::test_c[d]"],
        ["-n2", "-khello", "-pno:cacheprovider", "-xvs", "-k=a=b", "-o", "x=y"],
        ["--unknown", "value", "--unknown=a b", "--lan", "--lanes=x", "-", ""],
        ["--", "--lane", "-h", "--"],
    ],
)
def test_what_is_not_ours_reaches_pytest_unchanged_and_its_status_comes_back(status, monkeypatch, words):
    given = []
    monkeypatch.setattr(pytest, "main", lambda arguments: given.extend(arguments) or pytest.ExitCode(5))
    assert status("run", "--lane", "local", "--patch=/a", "--lane=COMPOSE", "--patch", "/b", *words) == 5
    assert given[given.index("-ra") + 1 :] == ["--lane=compose", "--patch=/a", "--patch=/b", *words]


@pytest.mark.parametrize("jobs", [["-n", "3"], ["-n3"], ["-n=3"]])
def test_our_short_option_is_not_found_inside_one_of_pytests(jobs):
    context = cli.load("release-report").make_context("", ["-mcontract", *jobs, "-pno:x"])
    assert (context.params["jobs"], list(context.params["for_pytest"])) == (3, ["-mcontract", "-pno:x"])


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["rnu"], "Did you mean 'run'?"),
        (["run", "--lane", "moon"], "'--lane': invalid choice: 'moon' (choose from local, compose, emulator)"),
        (["run", "--appium=http://["], "'http://[' is not a URL such as http://127.0.0.1:4723"),
        (["run", "--out", "-k", "reboot"], "'--out' requires an argument."),
        (["bugs", "--out", "--json"], "'--out' requires an argument."),
        (["doctor", "--host"], "'--host' requires an argument."),
        (["doctor", "--host=8.8.8.8"], "is not private. Give this machine's address on a network of your own"),
        (["doctor", "-k", "reboot"], "No such option: -k"),
        (["up", "--repeat=2"], "No such option: --repeat"),
        (["chaos", "--runs=10001"], "--runs may be at most 10000. Use several seeds"),
        (["bugs", "-n0"], "'0' is not a whole number of 1 or more"),
        (["phone", "--host=10.0.0.1"], "--host is the address of a node. Add --hub URL"),
        (["hub", "--port=80"], "'80' is not a port from 1025 to 65535"),
    ],
)
def test_a_mistake_is_explained_on_one_line(status, capsys, words, error):
    assert status(*words) == 2
    assert error in capsys.readouterr().err.splitlines()[-1]


def test_a_broken_command_says_why_without_a_traceback(status):
    assert status("repro", "not-stiky").startswith("dshm-e2e repro: There is no field bug called 'not-stiky'.")


def test_an_interrupted_command_exits_as_a_shell_expects(status, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(release_report.catalog, "find", interrupt)
    assert status("release-report") == 130


def test_without_its_extra_it_says_what_to_install(status, monkeypatch):
    monkeypatch.setattr(entry, "IS_INSTALLED", False)
    assert "dsh-mobile-rig[e2e]" in status("run")


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)


def test_a_crash_shows_no_local_variable():
    crash = "def crash(_):\n  token = 'sec' + 'ret'\n  1 / 0\nimport pytest, sys\npytest.main = crash\n"
    error = python(f"{crash}sys.argv[1:] = ['run']\nimport dshm_e2e.__main__").stderr
    assert error.startswith("Traceback (most recent call last):")
    assert error.endswith("ZeroDivisionError: division by zero\n")
    assert "secret" not in error


@pytest.mark.parametrize(("words", "verbs"), [(["--help"], set()), (["run", "--help"], {"run"})])
def test_help_loads_no_other_verb_and_no_large_library(words, verbs):
    report = "import atexit, sys\natexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    loaded = set(python(f"{report}sys.argv[1:] = {words}\nimport dshm_e2e.__main__").stderr.split())
    assert {name.rpartition(".")[2] for name in loaded if name.startswith(f"{commands.__name__}.")} == verbs
    assert loaded & {"typer", "pytest", "PIL", "rich", "appium", "docker"} == {"typer"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("rel", ["release-report"]),
        ("run -k reboot --la", ["--lane"]),
        ("run --lane ", ["local", "compose", "emulator"]),
        ("up --route d", ["direct"]),
        ("repro not-st", ["not-sticky"]),
        ("bugs slow-answer not-st", ["not-sticky"]),
        ("release-report --bug not-st", ["not-sticky"]),
        ("bench relay_c", ["relay_cpu", "relay_cpu_socat"]),
        # Offered nothing, the shell completes a path.
        ("run scen", []),
        ("run --patch ", []),
    ],
)
def test_completion(line, offered):
    request = {"COMP_WORDS": f"dshm-e2e {line}", "COMP_CWORD": str(line.count(" ") + 1)}
    environment = {**os.environ, **request, "_DSHM_E2E_COMPLETE": "complete_bash"}
    assert subprocess.check_output([PROGRAM], env=environment, text=True, timeout=60).split() == offered
