"""UiAutomator2's `mobile:` commands. Each takes the parameters of the real one that have a meaning here."""
