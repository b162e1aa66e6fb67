"""DSH's sessions as a phone sees them: which ones it may see, their list, and what is in each."""
