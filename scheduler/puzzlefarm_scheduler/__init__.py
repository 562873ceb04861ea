"""The scheduler: cuts jobs into ranges, sends them to workers, and reclaims those that are lost."""
