"""Layouts as USD. These modules need the extra `usd` to be imported."""
