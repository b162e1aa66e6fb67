"""A device without a phone: a client of the mobile API, written from its specification."""
