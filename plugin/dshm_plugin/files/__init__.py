"""Attachments on their way to DSH and back. They pass through files, never whole through memory."""
