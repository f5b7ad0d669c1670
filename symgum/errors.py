"""Errors that users see as a short message, never as a traceback."""


class SymgumError(Exception):
    """A failure with a place and a remedy."""

    exit_status = 1

    def __init__(
        self,
        message: str,
        remedy: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.remedy = message, remedy
        self.file, self.line, self.column = file, line, column

    def __str__(self) -> str:
        if self.file:
            place = ":".join(str(part) for part in (self.file, self.line, self.line and self.column) if part)
        else:
            place = ", ".join(f"{name} {n}" for name, n in (("line", self.line), ("column", self.column)) if n)
        text = f"{place}: {self.message}" if place else self.message
        return f"{text}\n  remedy: {self.remedy}" if self.remedy else text


class InputError(SymgumError):
    """The input cannot be understood."""

    exit_status = 2


class LimitError(InputError):
    """The input is past a limit in `symgum.limits`."""


class RuleError(SymgumError):
    """A rule of proof does not apply."""
