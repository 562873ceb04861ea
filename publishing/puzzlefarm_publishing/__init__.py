"""Builds collections (ladders and calendars), repairs them, and writes them as packs and books."""
