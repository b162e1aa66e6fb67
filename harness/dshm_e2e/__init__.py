"""The end-to-end harness of DSH Mobile."""
