"""Changes that a phone asks for. Each runs at most once, and its receipt says what became of it."""
