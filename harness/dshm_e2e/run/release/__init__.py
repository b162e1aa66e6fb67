"""The evidence that goes with a release: one report, and a summary for its notes."""
