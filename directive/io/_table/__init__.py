"""Layouts as tables: plain CSV, and Unreal's DataTables as CSV and JSON."""
