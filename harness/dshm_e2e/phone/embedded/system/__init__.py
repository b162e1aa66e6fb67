"""Android's system services: everything that outlives the app's process."""
