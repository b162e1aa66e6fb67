"""The app, as its user meets it: its screens and its notifications."""
