"""A client of the relay protocol that can break every rule of it, to judge any relay from outside."""
