"""The exceptions that Android's system throws into an app."""

from functools import partial

ACTIVITY_NOT_FOUND = "android.content.ActivityNotFoundException"


class JavaException(Exception):
    """Reaches the app as an exception of the named Java class."""

    def __init__(self, java_class: str, message: str) -> None:
        super().__init__(message)
        self.java_class = java_class


def not_modelled(what: str) -> JavaException:
    return JavaException("java.lang.UnsupportedOperationException", f"The embedded phone does not model {what}.")


security = partial(JavaException, "java.lang.SecurityException")
illegal_argument = partial(JavaException, "java.lang.IllegalArgumentException")
illegal_state = partial(JavaException, "java.lang.IllegalStateException")
activity_not_found = partial(JavaException, ACTIVITY_NOT_FOUND)
file_not_found = partial(JavaException, "java.io.FileNotFoundException")
background_start = partial(JavaException, "android.app.BackgroundServiceStartNotAllowedException")
foreground_start = partial(JavaException, "android.app.ForegroundServiceStartNotAllowedException")
missing_type = partial(JavaException, "android.app.MissingForegroundServiceTypeException")
