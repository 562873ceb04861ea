"""What the bank shows to people and to Prometheus."""
