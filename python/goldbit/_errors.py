"""The exceptions, one for each exit status of the command line."""


class Error(Exception):
    """A failure. The message has the source line underlined, and `line` its number, where the program is text."""

    def __init__(self, message: str, line: int | None = None):
        super().__init__(message)
        self.line = line


class InvalidError(Error, ValueError):
    """The program or an input is wrong."""


class LimitError(InvalidError):
    """A stated limit was passed."""


class UnsupportedError(Error, NotImplementedError):
    """An op, type or attribute is valid but cannot be evaluated."""


class MismatchError(Error, AssertionError):
    """A check in the program failed."""
