from dshm_e2e.core import EventLog
from dshm_e2e.core.events import Step


def test_step_that_types_a_long_text_is_named_by_its_first_whole_words():
    log, token = EventLog(), "abc-def_" * 5
    log.happened(f"Type “{f'{token} ' * 9_000}”")
    [step] = log.history().of(Step)
    assert step.text == f"Type “{f'{token} ' * 12}…"
