"""The lossless format, for layouts and for levels. docs/files.md specifies it.

Every later release reads what is written today. A change that today's reader would misread takes a
new version number.
"""
