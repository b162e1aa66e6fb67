"""The DSH Mobile relay: joins a phone to its computer and copies their bytes unread."""
