"""How a program fails."""

NOT_FOUND = 127
USAGE = 2


class ShellExit(Exception):
    def __init__(self, code: int, stderr: str = "") -> None:
        super().__init__(stderr)
        self.code = code
        self.stderr = stderr


def unsupported(*words: str) -> ShellExit:
    return ShellExit(USAGE, f"The embedded phone does not know `{' '.join(words)}`")
