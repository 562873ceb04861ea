"""Ladders: numbered levels whose difficulty rises."""
