"""Talking to the DSH that started this process, through `bridge.mjs`."""
