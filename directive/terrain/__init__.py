"""Shape terrain as water would, find its lakes and rivers, and lay roads across it."""

__all__: list[str] = []
