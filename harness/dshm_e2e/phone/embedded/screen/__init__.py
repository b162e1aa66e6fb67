"""What is on the display: the app's window, or one of the system's."""
