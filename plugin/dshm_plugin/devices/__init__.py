"""Phones: how they are paired, what they may do, and how they reach the computer through a relay."""
