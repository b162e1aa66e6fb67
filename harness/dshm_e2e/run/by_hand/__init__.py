"""A stack and a phone that stay up for a person, or a program, to play with."""
