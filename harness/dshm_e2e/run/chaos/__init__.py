"""Random schedules of user actions and faults. Each is turned into an ordinary scenario, and run as one."""
