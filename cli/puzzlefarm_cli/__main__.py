"""Lets a service start a command with the very interpreter and installation that it runs in."""

from puzzlefarm_cli.main import main

main()
