"""Options, markers and fixtures that pytest loads for scenarios."""
