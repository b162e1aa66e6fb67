"""The embedded phone: it installs APKs and runs them on Robolectric, under a model of Android's system services."""
