"""Prints collections as a PDF book."""
