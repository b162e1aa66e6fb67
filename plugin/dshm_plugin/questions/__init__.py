"""Questions that the agent puts to a person, which the phone may answer as well as the desktop."""
