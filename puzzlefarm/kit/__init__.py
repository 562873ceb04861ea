"""What games share, open to plug-ins. A change here changes every game's source hash."""
