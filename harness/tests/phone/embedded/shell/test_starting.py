import pytest

from dshm_e2e.phone.embedded.shell import interpreter
from dshm_e2e.phone.embedded.shell.exits import ShellExit

DECLARED = '<activity name=".A" exported="true"/><activity name=".B"/><service name=".S" exported="true"/>'


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("am start -S -n x.y/.A", "Stopping: x.y\nStarting: Intent { cmp=x.y/.A }\n"),
        (
            "am start -a go -c c -d a:b -f 0x8000 --ei n 1 x.y/x.y.A",
            "Starting: Intent { act=go cat=[c] dat=a:b flg=0x8000 cmp=x.y/.A (has extras) }\n",
        ),
        ("su 0 am start -n x.y/.B", "Starting: Intent { cmp=x.y/.B }\n"),
        ("am start a.b/.Main", "Warning: Activity not started, its current task has been brought to the front\n"),
        ("am start-foreground-service -n x.y/.S", "Starting service: Intent { cmp=x.y/.S }\n"),
        ("am broadcast -a go", "Broadcasting: Intent { act=go flg=0x400000 }\nBroadcast completed: result=0\n"),
    ],
)
async def test_it_prints_what_android_prints(android, line, printed):
    android.add("x.y", DECLARED)
    assert (await interpreter.run(android, None, line)).endswith(printed)


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("am start -n x.y/.B", 255, "SecurityException: Permission Denial: .* not exported"),
        ("am start -n x.y/.C", 1, "Error type 3\nError: Activity class {x.y/x.y.C} does not exist"),
        ("am start -a go", 1, "unable to resolve Intent { act=go }"),
        ("am start", 255, "No intent supplied"),
        ("am start -n x.y", 255, "Bad component name"),
        ("am start -n x.y/.A --es key", 255, "Argument expected"),
        ("am start -n x.y/.A --ei n 2147483648", 255, "NumberFormatException"),
        ("am start -n x.y/.A --dance", 2, "does not know `--dance`"),
        ("am startservice -n x.y/.S", 255, "app is in background"),
        ("am startservice -n x.y/.T", 255, "Not found"),
    ],
)
async def test_a_start_that_fails_says_why_and_starts_nothing(android, line, code, words):
    app = android.add("x.y", DECLARED)
    with pytest.raises(ShellExit, match=words) as failure:
        await interpreter.run(android, None, line)
    assert (failure.value.code, app.process.handle) == (code, None)
