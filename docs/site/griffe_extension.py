"""Adjusts what griffe reads from the package's source for the API reference."""

from typing import Any

import griffe


class Adjustments(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **kwargs: Any) -> None:
        if obj.docstring is None:
            return
        text = obj.docstring.value
        if "Examples\n---" not in text:  # Markdown would take a bare >>> for a quotation
            text = text.replace("\n\n>>>", "\n\nExamples\n--------\n>>>", 1)
        # griffe would take this for a tuple.
        obj.docstring.value = text.replace("ndarray, shape", "ndarray of shape")

    def on_attribute_instance(self, *, attr: griffe.Attribute, **kwargs: Any) -> None:
        """Show a field by its name and type, without the code that sets it."""
        if "instance-attribute" in attr.labels and attr.annotation is not None:
            attr.value = None
            attr.labels = {"field"}
