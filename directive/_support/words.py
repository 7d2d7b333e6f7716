"""Counts and users' names in sentences."""


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith("sh") else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def quoted(name: str) -> str:
    """On one short line, with no character that a terminal would obey."""
    return repr(name if len(name) <= 60 else f"...{name[-57:]}")


def printable(text: str, longest: int = 60) -> str:
    """On one line of at most that many characters. Of a longer one, the end is kept."""
    shown = "".join(char if char.isprintable() else " " for char in text[-longest - 1 :])
    return shown if len(shown) <= longest else f"…{shown[1 - longest :]}"
