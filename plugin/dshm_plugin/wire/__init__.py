"""What travels between phone and plugin."""
