"""The mobile API over HTTP."""
