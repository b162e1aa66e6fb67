"""The faults of DSH Mobile. Any module here is loaded, and its faults become methods of the scenario's objects."""
