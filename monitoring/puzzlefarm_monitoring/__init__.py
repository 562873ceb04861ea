"""Reports on a bank through health findings, Prometheus metrics and a web page."""
