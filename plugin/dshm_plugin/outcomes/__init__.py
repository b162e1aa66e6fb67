"""What became of a prompt, worked out from DSH's journal. The phone's alerts rest on this."""
