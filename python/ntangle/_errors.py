"""The errors and the warning of ntangle."""


class NtangleError(Exception):
    """The base of every error that ntangle raises on purpose."""

    __module__ = "ntangle"


class InputError(NtangleError, ValueError):
    """A graph, a file or an option is wrong. The message names the value, and the file and line if any."""

    __module__ = "ntangle"


class NotANetwork(InputError):
    """The file is sound, but holds something else. In a folder that is no failure."""


class LimitError(InputError):
    """The job is past a stated limit. The message names the limit and the remedy."""

    __module__ = "ntangle"


class NtangleWarning(UserWarning):
    """Something was skipped, or deserves a look before the result is trusted."""

    __module__ = "ntangle"
