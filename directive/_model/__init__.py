"""The value types that the topics share."""
