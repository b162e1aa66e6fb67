"""Any Android phone: the Appium client, the embedded phone, the Grid, and building an APK."""
