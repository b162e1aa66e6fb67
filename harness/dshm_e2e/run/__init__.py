"""Running scenarios: the commands, the pytest plugin, lanes, reports, chaos and patches."""
