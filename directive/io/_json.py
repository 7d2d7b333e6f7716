"""What the readers of tables and of glTF share, as both parse JSON before they have all of it."""

import json

_LONGEST_TOKEN = 16  # of those that are an error when cut short, such as -Infinity


def may_be_cut(error: json.JSONDecodeError) -> bool:
    """Whether more text might mend the fault. That of an open string is placed at its start."""
    return error.pos > len(error.doc) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")
