"""Plain queries and updates, with a module for each table or group of tables."""
