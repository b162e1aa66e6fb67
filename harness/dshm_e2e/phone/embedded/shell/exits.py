"""How a program fails."""

NOT_FOUND = 127
USAGE = 2


class Exit(Exception):
    def __init__(self, code: int, stderr: str = "") -> None:
        super().__init__(stderr)
        self.code = code
        self.stderr = stderr


def unsupported(*words: str) -> Exit:
    return Exit(USAGE, f"The embedded phone does not know `{' '.join(words)}`")
