from unittest.mock import MagicMock

from dshm_e2e.run.chaos.schedule import Schedule
from dshm_e2e.run.chaos.statements import execute, lines


def calls_made_by(run):
    fixtures = MagicMock()
    run({name: getattr(fixtures, name) for name in ("phone", "chat", "computer", "network", "host", "telegram")})
    return [str(call).replace("id=", "\0").split("\0")[0] for call in fixtures.mock_calls]


def test_executing_statements_makes_the_calls_that_their_text_makes():
    for number in range(40):
        statements = Schedule.draw(3, number).statements()
        text = "\n".join(["import datetime", *lines(statements)])
        executed = calls_made_by(lambda variables, statements=statements: execute(statements, variables))
        assert executed == calls_made_by(lambda variables, text=text: exec(text, variables))
        assert len(executed) >= len(statements)
