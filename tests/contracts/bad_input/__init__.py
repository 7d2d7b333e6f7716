"""The table of bad input in docs/conventions.md, with a file for each kind of fault."""
