"""The transaction and the uniqueness check that every change to a collection uses."""
