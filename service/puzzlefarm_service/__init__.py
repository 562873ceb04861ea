"""Serves a bank: to Python through `open_bank`, and to apps over HTTP."""
