"""What every change to a ladder or a calendar shares."""
