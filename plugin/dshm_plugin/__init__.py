"""The DSH Mobile plugin: serves the mobile API from inside the owner's DSH."""
