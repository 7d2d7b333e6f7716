"""Layouts as binary glTF."""
