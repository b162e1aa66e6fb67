"""The earlier release from which a run upgrades."""
