"""Lanes: the places where the parts of one stack can run. `startup` is the way in."""
