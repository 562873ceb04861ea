"""The `puzzlefarm` command: options in, text out."""
