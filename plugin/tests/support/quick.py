"""Settings that make a property test quick, and the same on every run and under any load."""

from hypothesis import HealthCheck, settings

quick = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
