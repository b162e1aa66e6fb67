"""The JVMs that host the app."""
