"""Attachments to one test's report. Text is masked first, since other programs log secrets of their own accord."""

import allure

from dshm_e2e.core.masking import mask


def attach_text(name: str, text: str) -> None:
    if text.strip():
        allure.attach(mask(text), name, allure.attachment_type.TEXT)


def attach_screenshot(name: str, png: bytes) -> None:
    allure.attach(png, name, allure.attachment_type.PNG)


def attach_video(name: str, mp4: bytes) -> None:
    allure.attach(mp4, name, allure.attachment_type.MP4)
