"""Layouts as USD. Most of these modules need the extra `usd` to be imported."""
