"""Prints a collection as a PDF book."""
