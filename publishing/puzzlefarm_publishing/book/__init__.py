"""A collection as a printable PDF."""
