"""The computer's side of DSH Mobile: serves the mobile API from inside a running DSH."""

# The DSH Mobile release whose API this plugin serves.
HOST_VERSION = "0.9.3"
