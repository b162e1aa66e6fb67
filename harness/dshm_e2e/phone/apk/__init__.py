"""Builds the app, and the runtime that hosts it, with neither the Android SDK nor Gradle."""
