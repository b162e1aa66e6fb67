"""What the owner does from a terminal."""
