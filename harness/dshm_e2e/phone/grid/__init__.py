"""Phones from a Selenium Grid: its hub and nodes, and the session that holds a phone for one scenario."""
