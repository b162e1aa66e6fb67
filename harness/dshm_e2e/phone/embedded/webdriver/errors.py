"""WebDriver's errors."""

STATUSES = {
    "invalid argument": 400,
    "invalid element state": 400,
    "invalid selector": 400,
    "invalid session id": 404,
    "move target out of bounds": 500,
    "no such alert": 404,
    "no such element": 404,
    "stale element reference": 404,
    "unknown command": 404,
    "session not created": 500,
    "unknown error": 500,
    "unsupported operation": 500,
}


class WebDriverError(Exception):
    def __init__(self, error: str, message: str) -> None:
        super().__init__(message)
        self.error = error
        self.status = STATUSES[error]
