"""W3C WebDriver, and the extensions of Appium's UiAutomator2 driver."""
