"""The running parts of DSH Mobile, as any lane hands them over."""
