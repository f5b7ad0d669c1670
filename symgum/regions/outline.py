"""A plane set as polygons, curves and points. Which piece belongs to it is exact; only coordinates are rounded."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import cos, floor, log10, pi
from operator import itemgetter

from flint import fmpq

from symgum.algebra.cells import End
from symgum.algebra.covering import between
from symgum.algebra.reals import Real, rational
from symgum.algebra.work import Work
from symgum.proof.drawings import Dot, Point, Shape, Stroke, Window
from symgum.regions.plane import Plane, middles
from symgum.terms import Expr, Formula, Sym

_POINTS_ACROSS = 120
_NUDGE = fmpq(1, 2**70)  # so that a curve with a vertical tangent or a cusp still ends where it should
_LINE = Sym("#height")


def outline(formula: Formula, x: Expr, y: Expr | None, window: Window, label: str = "") -> Shape:
    """Without `y`, the set lies on a line."""
    plane = Plane(formula, x, y or _LINE, Work())
    return _on_a_line(plane, window, label) if y is None else _Tracer(plane, window).shape(label)


def window_around(formula: Formula, x: Expr, y: Expr | None) -> Window:
    """A window that shows every corner, end and turning point of the boundary."""
    if y is None:
        return (*_with_margin([float(cut) for cut in Plane(formula, x, _LINE, Work()).cuts()]), -1.0, 1.0)
    planes = Plane(formula, x, y, Work()), Plane(formula, y, x, Work())
    xs, ys = ([(float(cut), float(end.value)) for cut in p.cuts() for end in p.stack(cut)] for p in planes)
    across = [float(cut) for cut in planes[0].cuts()] + [point[1] for point in ys]
    up = [float(cut) for cut in planes[1].cuts()] + [point[1] for point in xs]
    wide = (*_with_margin(across), *_with_margin(up))
    # Many of those points are where curves cross away from the set.
    tracer = _Tracer(planes[0], wide)
    marks = [dot.point for dot in tracer.shape("").dots]
    for stroke in tracer.strokes:
        marks += [stroke.points[0], stroke.points[-1], *(pick(stroke.points, key=itemgetter(1)) for pick in (min, max))]
    (left, bottom), (right, top) = tracer.point(tracer.left, tracer.bottom), tracer.point(tracer.right, tracer.top)
    inner = [(p, q) for p, q in marks if left < p < right and bottom < q < top]
    return (*_with_margin([p for p, _ in inner]), *_with_margin([q for _, q in inner])) if inner else wide


def _with_margin(values: list[float]) -> tuple[float, float]:
    low, high = min(values, default=0.0), max(values, default=0.0)
    margin = (high - low) / 3 or max(2.0, abs(low) / 2)
    return low - margin, high + margin


def _exact(value: float) -> Real:
    return rational(fmpq(*value.as_integer_ratio()))


def _on_a_line(plane: Plane, window: Window, label: str) -> Shape:
    left, right, zero = _exact(window[0]), _exact(window[1]), _exact(0.0)
    cuts = [left, *(cut for cut in plane.cuts() if left < cut < right), right]
    spans = [plane.holds(between(low, high), zero) for low, high in pairwise(cuts)]
    strokes = [
        Stroke(((float(low), 0.0), (float(high), 0.0)), included=True, isolated=True)
        for (low, high), inside in zip(pairwise(cuts), spans, strict=True)
        if inside
    ]
    points = [(cut, plane.holds(cut, zero), sides) for cut, sides in zip(cuts[1:-1], pairwise(spans), strict=True)]
    dots = [Dot((float(cut), 0.0), inside) for cut, inside, sides in points if sides != (inside, inside)]
    return Shape(label, strokes=tuple(strokes), dots=tuple(dots))


class _Tracer:
    def __init__(self, plane: Plane, window: Window) -> None:
        self.plane = plane
        self.left, self.right, self.bottom, self.top = (_exact(float(side)) for side in window)
        y = plane.space.context.gen(1)
        plane.factors += [f for side in (self.bottom, self.top) for f in plane.space.factors(y - side.low)]
        self.width, self.height = window[1] - window[0], window[3] - window[2]
        self.places = [6 - floor(log10(size)) for size in (self.width, self.height)]
        self.patches: list[tuple[list[Point], list[Point]]] = []  # the lower and the upper edge
        self.strokes: list[Stroke] = []

    def shape(self, label: str) -> Shape:
        cuts = [cut for cut in self.plane.cuts() if self.left < cut < self.right]
        for low, high in pairwise([self.left, *cuts, self.right]):
            self.column(low, high)
        for cut in cuts:
            self.upright(cut)
        dots = tuple(dot for cut in cuts for dot in self.dots(cut))
        patches = tuple((*lower, *reversed(upper)) for lower, upper in self.patches)
        return Shape(label, patches, tuple(_joined(self.strokes)), dots)

    def point(self, x: Real, y: Real) -> Point:
        return round(float(x), self.places[0]) + 0.0, round(float(y), self.places[1]) + 0.0

    def visible(self, x: Real) -> list[End]:
        return [end for end in self.plane.stack(x) if not (end.value < self.bottom or self.top < end.value)]

    def column(self, low: Real, high: Real) -> None:
        x = between(low, high)
        ends = self.visible(x)
        bands = [self.plane.holds(x, y) for y in middles(end.value for end in ends)[1:-1]]
        start, stop = _beside(low, x), _beside(high, x)
        floor_curve: list[Point] = []
        for n, end in enumerate(ends):
            below, above = n > 0 and bands[n - 1], n < len(bands) and bands[n]
            on = self.plane.holds(x, end.value)
            is_edge = 0 < n < len(bands) and not below == on == above
            if not is_edge and below == above:
                continue
            curve = self.curve(end, start, stop)
            if is_edge:
                self.strokes.append(Stroke(tuple(curve), on, isolated=not (below or above)))
            if above and not below:
                floor_curve = curve
            elif below and not above:
                self.add_patch(floor_curve, curve)

    def curve(self, end: End, start: fmpq, stop: fmpq) -> list[Point]:
        straight = end.factor.poly.total_degree() == 1
        steps = 1 if straight else max(16, round(_POINTS_ACROSS * float(stop - start) / self.width))
        shares = (fmpq(round(2**15 * (1 - cos(pi * n / steps))), 2**16) for n in range(steps + 1))
        xs = [rational(start + (stop - start) * share) for share in shares]
        return [self.point(x, self.plane.origin.at(x).root(end.factor, end.index)) for x in xs]

    def add_patch(self, lower: list[Point], upper: list[Point]) -> None:
        for before_lower, before_upper in self.patches:
            if before_lower[-1] == lower[0] != upper[0] == before_upper[-1]:
                before_lower += lower[1:]
                before_upper += upper[1:]
                return
        self.patches.append((list(lower), list(upper)))

    def upright(self, x: Real) -> None:
        beside = [rational(_beside(x, side)) for side in (self.left, self.right)]
        for low, high in pairwise(end.value for end in self.visible(x)):
            y = between(low, high)
            on, sides = self.plane.holds(x, y), [self.plane.holds(near, y) for near in beside]
            if sides != [on, on]:
                self.strokes.append(Stroke((self.point(x, low), self.point(x, high)), on, isolated=not any(sides)))

    def dots(self, x: Real) -> Iterator[Dot]:
        """The points whose membership the strokes and patches around them would not show."""
        ends = [end.value for end in self.visible(x)]
        for y, above in pairwise(ends[1:]):
            point, inside = self.point(x, y), self.plane.holds(x, y)
            meeting = [s for s in self.strokes if point in (s.points[0], s.points[-1])]
            shown = any(s.included for s in meeting) if meeting else self.plane.holds(x, between(y, above))
            if inside != shown or len(meeting) == 1 and meeting[0].isolated:
                yield Dot(point, inside)


def _beside(value: Real, towards: Real) -> fmpq:
    """A rational number very near the value, on the side of the other, which is rational."""
    while value.high - value.low > _NUDGE * min(abs(towards.low - value.low), abs(towards.low - value.high)):
        value.halve()
    edge = value.high if value < towards else value.low
    return edge + (towards.low - edge) * _NUDGE


def _joined(strokes: list[Stroke]) -> list[Stroke]:
    """Strokes of one kind that follow on from each other, as one."""
    found: list[Stroke] = []
    for stroke in strokes:
        alike = [(n, s) for n, s in enumerate(found) if (s.included, s.isolated) == (stroke.included, stroke.isolated)]
        if before := next(((n, s) for n, s in alike if s.points[-1] == stroke.points[0]), None):
            found[before[0]] = replace(stroke, points=before[1].points + stroke.points[1:])
        else:
            found.append(stroke)
    return found
