"""The locator strategies."""
