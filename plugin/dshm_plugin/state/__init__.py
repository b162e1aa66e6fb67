"""What the plugin keeps on disk."""
