"""`python -m discrimine` is the command."""

from discrimine.cli import main

main(prog_name="discrimine")
