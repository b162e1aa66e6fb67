"""Bugs that users have met, kept as patches, and the proof that a scenario catches each."""
