"""Attachments to one test. Text is masked first, since DSH and Appium log secrets of their own accord."""

import allure
import pytest

from dshm_e2e.core.masking import mask
from dshm_e2e.mobile.history import timeline
from dshm_e2e.mobile.history.history import History
from dshm_e2e.run.report import picture

TIMELINE = "Timeline"
OWN_HISTORY = pytest.StashKey[History]()
"""That of a test which has no rig, kept by one of its fixtures."""


def attach_text(name: str, text: str) -> None:
    if text.strip():
        allure.attach(mask(text), name, allure.attachment_type.TEXT)


def attach_history(history: History) -> None:
    allure.attach(picture.draw(history), TIMELINE, allure.attachment_type.SVG)
    attach_text("History", timeline.render(history))


def attach_screenshot(name: str, png: bytes) -> None:
    allure.attach(png, name, allure.attachment_type.PNG)


def attach_video(name: str, mp4: bytes) -> None:
    allure.attach(mp4, name, allure.attachment_type.MP4)
