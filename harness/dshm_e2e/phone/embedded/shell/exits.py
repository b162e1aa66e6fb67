"""How a program fails."""

NOT_FOUND = 127
USAGE = 2
EXCEPTION = 255


class ShellExit(Exception):
    def __init__(self, code: int, stderr: str = "") -> None:
        super().__init__(stderr)
        self.code = code
