"""What a studio ships: ladders, calendars, packs and books."""
