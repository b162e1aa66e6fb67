"""What DSH Mobile promises in every scenario. Any module here is loaded, and its promises are checked after each."""
