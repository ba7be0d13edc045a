"""How results behave at the keyboard."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def hiding(*names: str) -> Callable[[Class], Class]:
    """A class decorator that keeps these attributes out of ``dir()``, and so out of tab completion.

    It is for the attributes that other parts of ntangle need and that users do not.
    """

    def decorate(cls: Class) -> Class:
        inherited: Callable[[object], list[str]] = getattr(cls, "__dir__")  # noqa: B009

        def shown(self: object) -> list[str]:
            return [name for name in inherited(self) if name not in names]

        setattr(cls, "__dir__", shown)  # noqa: B010
        return cls

    return decorate
