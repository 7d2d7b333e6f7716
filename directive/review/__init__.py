"""What is wrong with a level, and what an edit changed.

Both results print as a few lines for a person, and `to_dict` gives all of it for a program.
`plot.findings` and `plot.changes` draw them, and `directive check` and `directive diff` run them
from a shell.
"""

from ._check import Findings, check
from ._diff import Changes, diff

__all__ = ["Changes", "Findings", "check", "diff"]
