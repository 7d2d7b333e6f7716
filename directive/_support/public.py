"""Public names for what is defined in private modules."""

import inspect
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T", bound=Callable[..., object])


def public(module: str) -> Callable[[T], T]:
    """Make pickles and `help` name a class or a function by the `module` that users find it in.

    Its file can then move without breaking what they stored.
    """

    def decorate(thing: T) -> T:
        if isinstance(thing, type):  # whose annotations would be looked up in the wrong module
            thing.__annotations__ = inspect.get_annotations(thing, eval_str=True)
            for member in vars(thing).values():
                method = getattr(member, "__func__", member)
                if inspect.isfunction(method) and method.__module__ == thing.__module__:
                    method.__module__ = module
        thing.__module__ = module
        return thing

    return decorate
