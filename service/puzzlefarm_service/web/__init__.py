"""The HTTP side of `serve`: its routes, their replies and the server."""
