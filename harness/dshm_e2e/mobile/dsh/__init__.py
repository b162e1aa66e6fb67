"""The real DSH, with a scripted language model and a probe inside it."""
