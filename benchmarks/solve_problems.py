"""Systems for benchmarks/solve.py, of any size, as papers in statistics, learning and signals state them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class System(NamedTuple):
    equations: list[str]
    unknowns: list[str]
    conditions: Iterable[str] = ()

    @property
    def text(self) -> str:
        return " and ".join([*self.equations, *self.conditions])


def names(letter: str, n: int) -> list[str]:
    return [f"{letter}{i}" for i in range(n)]


def multinomial_likelihood(n: int) -> System:
    p, counts = names("p", n), names("c", n)
    stationary = [f"{c}/{q} = lam" for c, q in zip(counts, p, strict=True)]
    return System([*stationary, " + ".join(p) + " = 1"], [*p, "lam"], [f"{c} > 0" for c in counts])


def inverse_variance_weights(n: int) -> System:
    w = names("w", n)
    stationary = [f"2*(s + {i + 1})*{w[i]} = lam" for i in range(n)]
    return System([*stationary, " + ".join(w) + " = 1"], [*w, "lam"], ["s >= 0"])


def queue_balance(n: int) -> System:
    p = names("p", n)
    balance = [f"a*{p[i]} = b*{p[i + 1]}" for i in range(n - 1)]
    return System([*balance, " + ".join(p) + " = 1"], p, ["a > 0", "b > 0"])


def yule_walker(n: int) -> System:
    """The best linear predictor of an MA(1) series, whose correlation at lag one is r."""
    a = ["0", *names("a", n), "0"]
    return System([f"r*{a[i - 1]} + {a[i]} + r*{a[i + 1]} = {'r' if i == 1 else 0}" for i in range(1, n + 1)], a[1:-1])


def bellman(n: int) -> System:
    v = names("v", n)
    steps = [f"{v[i]} = {i % 3} + g*({v[max(i - 1, 0)]} + 2*{v[min(i + 1, n - 1)]})/3" for i in range(n)]
    return System(steps, v, ["0 <= g < 1"])


def equicorrelated_ridge(n: int) -> System:
    b = names("b", n)
    return System([f"(1 - r + k)*{b[i]} + r*({' + '.join(b)}) = {i % 4}" for i in range(n)], b, ["k > 0", "0 <= r < 1"])


def nearest_on_a_sphere(n: int) -> System:
    x = names("x", n)
    stationary = [f"{x[i]} - {i % 5 + 1}*c + lam*{x[i]} = 0" for i in range(n)]
    return System([*stationary, " + ".join(f"{y}^2" for y in x) + " = 1"], [*x, "lam"])


def water_filling(n: int) -> System:
    p = names("p", n)
    slack = [f"{p[i]}*({p[i]} + {i + 1} - mu) = 0" for i in range(n)]
    signs = [f"{p[i]} >= 0 and {p[i]} + {i + 1} >= mu" for i in range(n)]
    return System([*slack, " + ".join(p) + " = B"], [*p, "mu"], [*signs, "B > 0"])


FAMILIES: tuple[Callable[[int], System], ...] = (
    multinomial_likelihood,
    inverse_variance_weights,
    queue_balance,
    yule_walker,
    bellman,
    equicorrelated_ridge,
    nearest_on_a_sphere,
    water_filling,
)
