"""A history as attachments to its test."""

import allure

from dshm_e2e.core.attachments import attach_text
from dshm_e2e.core.history import History
from dshm_e2e.run.report import picture

TIMELINE = "Timeline"


def attach_history(history: History) -> None:
    allure.attach(picture.draw(history), TIMELINE, allure.attachment_type.SVG)
    attach_text("History", history.text())
