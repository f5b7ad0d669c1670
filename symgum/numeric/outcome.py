"""What a cross-check found. Importing this does not import NumPy."""

from dataclasses import dataclass

from symgum.errors import InputError


@dataclass(frozen=True)
class CrossCheck:
    """`methods` name what was tried, with figures rounded so that they hold across library versions.

    `agrees` is None where nothing could be tried. `detail` says why, or gives the point that disagrees.
    """

    agrees: bool | None
    methods: tuple[str, ...] = ()
    detail: str = ""


class Unsupported(InputError):
    """The term has no meaning that floating point can give it."""
