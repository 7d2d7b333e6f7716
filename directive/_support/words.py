"""Counts and users' names in sentences."""


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("sh") else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def quoted(name: str) -> str:
    """On one short line, with no character that a terminal would obey."""
    return repr(name if len(name) <= 60 else f"...{name[-57:]}")
