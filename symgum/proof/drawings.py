"""What a figure shows, as plain numbers. The report chooses how it looks."""

from dataclasses import dataclass

from symgum.terms import Term

Point = tuple[float, float]
Window = tuple[float, float, float, float]  # left, right, bottom, top


@dataclass(frozen=True)
class Stroke:
    """A curve of a set's boundary, which belongs to the set or not; `isolated` if it borders no area of it."""

    points: tuple[Point, ...]
    included: bool
    isolated: bool = False


@dataclass(frozen=True)
class Dot:
    point: Point
    included: bool
    label: str = ""


@dataclass(frozen=True)
class Shape:
    """A plane set: polygons that tile its interior, its edges and curves, and its special points."""

    label: str
    patches: tuple[tuple[Point, ...], ...] = ()
    strokes: tuple[Stroke, ...] = ()
    dots: tuple[Dot, ...] = ()


@dataclass(frozen=True)
class PlaneSets:
    """Shapes from back to front. Without `y` they are sets on a line, at height 0."""

    x: Term
    y: Term | None
    window: Window
    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Panel:
    """An exact curve, or stems, with simulated points over it."""

    x: str | Term
    y: str | Term
    exact: tuple[Point, ...]
    simulated: tuple[Point, ...]
    stems: bool = False


@dataclass(frozen=True)
class Panels:
    panels: tuple[Panel, ...]


@dataclass(frozen=True)
class Curve:
    label: str | Term
    points: tuple[Point, ...]
    dashed: bool = False


@dataclass(frozen=True)
class Decay:
    """Curves over whole steps. The scale is logarithmic if that is allowed and they fall far enough."""

    x: str | Term
    y: str | Term
    curves: tuple[Curve, ...]
    logarithmic: bool = True


@dataclass(frozen=True)
class ChainPicture:
    """A transition graph whose states are grouped in classes, each with its kind; a decay; and heat maps."""

    names: tuple[str, ...]
    classes: tuple[tuple[str, tuple[int, ...]], ...]
    edges: tuple[tuple[int, int, float], ...]
    decay: Decay
    maps: tuple[tuple[Term, tuple[tuple[float, ...], ...]], ...]
    graph_title: str = ""


Drawing = ChainPicture | Decay | Panels | PlaneSets
