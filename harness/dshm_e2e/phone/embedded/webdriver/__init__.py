"""The part of W3C WebDriver and of UiAutomator2's extensions that the harness uses."""
