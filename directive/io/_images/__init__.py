"""Grids of samples as image files."""
