"""The exceptions that Android's system throws into an app."""

SECURITY = "java.lang.SecurityException"
ILLEGAL_ARGUMENT = "java.lang.IllegalArgumentException"
ACTIVITY_NOT_FOUND = "android.content.ActivityNotFoundException"
FILE_NOT_FOUND = "java.io.FileNotFoundException"
BACKGROUND_START = "android.app.BackgroundServiceStartNotAllowedException"
FOREGROUND_START = "android.app.ForegroundServiceStartNotAllowedException"
MISSING_TYPE = "android.app.MissingForegroundServiceTypeException"
LATE_FOREGROUND = "android.app.RemoteServiceException$ForegroundServiceDidNotStartInTimeException"
BAD_NOTIFICATION = "android.app.RemoteServiceException$CannotPostForegroundServiceNotificationException"


class JavaException(Exception):
    """Reaches the app as an exception of the named Java class."""

    def __init__(self, java_class: str, message: str) -> None:
        super().__init__(message)
        self.java_class = java_class
