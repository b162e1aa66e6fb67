"""The observers of DSH Mobile. Any module here is loaded, and its observers watch every scenario that they can."""
