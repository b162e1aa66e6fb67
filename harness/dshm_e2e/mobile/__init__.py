"""All that knows DSH Mobile: what a scenario holds in its hands, and its faults, observers and promises."""
