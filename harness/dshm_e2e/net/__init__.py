"""Any network link: toxiproxy, and the recorder with its traps."""
