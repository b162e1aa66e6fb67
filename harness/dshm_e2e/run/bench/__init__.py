"""Benchmarks: each measures a figure beside its baseline, in one run."""
