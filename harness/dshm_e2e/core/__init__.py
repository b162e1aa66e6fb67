"""What any test of a running system needs: events, faults, promises, verdicts, waiting, processes and the cache."""
