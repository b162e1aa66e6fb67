"""A stand-in for Telegram's Bot API, and what a scenario does in its group."""
