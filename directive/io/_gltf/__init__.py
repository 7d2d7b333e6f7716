"""Layouts as glTF."""
