"""The sections of the report on a matrix of numbers."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import floor
from typing import Any

import numpy as np

from symgum.markov import rates
from symgum.markov.chain import MarkovChain, NonNegativeMatrix
from symgum.markov.formulas import as_terms
from symgum.markov.sections import (
    LISTED,
    SHOWN_STATES,
    Part,
    Section,
    cell,
    class_data,
    exact,
    is_short,
    listing,
    name,
    rescaling,
    said,
)
from symgum.markov.spectrum import Eigenvalue
from symgum.numeric.outcome import CrossCheck
from symgum.numeric.threads import one_thread
from symgum.proof import chain_structure
from symgum.proof.chain_rates import LONG
from symgum.proof.chain_terms import (
    ABSORBED,
    DOBRUSHIN,
    FORGETS,
    LAW,
    LIMIT,
    RADIUS,
    SECOND,
    A,
    limit_of_powers,
)
from symgum.proof.kernel import Fact, decide
from symgum.proof.record import Block, Display, Result, Table
from symgum.terms import TRUE, Eq, Expr, Formula, Implies, Num, Rel, decimal, expr, substitute, walk

_LIMIT_LISTED = 50
_CROSS_CHECKED = 300


def parts(chain: NonNegativeMatrix, epsilon: Fraction) -> list[Part]:
    wanted: list[tuple[str, str, tuple[str, ...], Any]] = [
        ("qualities", "the matrix", ("stochastic", "allowable", "irreducible", "primitive"), _qualities),
        ("classes", "communicating classes", ("classes", "canonical_order"), _classes),
        ("primitivity_index", "primitivity index", ("primitivity_index",), _index),
    ]
    if isinstance(chain, MarkovChain):
        wanted += [
            ("stationary", "stationary laws", ("stationary_distributions",), _laws),
            ("absorption", "absorption probabilities", ("absorption",), _absorption),
            ("limit", "limit of the powers", ("converges", "limit"), _limit),
            ("dobrushin", "Dobrushin's coefficient", ("dobrushin",), _dobrushin),
        ]
    wanted.append(("birkhoff", "Birkhoff's coefficient", ("birkhoff",), _birkhoff))
    if isinstance(chain, MarkovChain):
        wanted.append(("forgetting", "forgetting the start", ("steps_to_forget",), partial(_forgetting, epsilon)))
    wanted += [
        ("eigenvalues", "Perron root and second eigenvalue", ("perron_root", "second_eigenvalue"), _eigenvalues),
        ("powers", "powers in closed form", ("powers",), lambda one, part: powers_section(one.closed_form, part)),
    ]
    return [Part(label, title, keys, partial(make, chain)) for label, title, keys, make in wanted]


def _result(part: Part, fact: Fact | None, estimate: Formula, **more: Any) -> Result:
    return part.result(fact, **more) if fact else part.estimate(estimate, **more)


def _small(rows: Any) -> bool:
    return len(rows) <= SHOWN_STATES and all(is_short(value) for row in rows for value in row)


def _qualities(chain: NonNegativeMatrix, part: Part) -> Section:
    fact, rescaled = chain_structure.qualities(chain.structure), rescaling(chain.rescaled, chain.names)
    states = listing(range(chain.size), chain.names)
    blocks: list[Block] = [said(f"The states are {states}."), *map(said, chain.notes), *rescaled.blocks]
    if chain.size <= SHOWN_STATES and _small(chain.matrix):
        blocks.append(Display((Eq(A, as_terms(chain.matrix)),)))
    data = {"states": list(chain.names or range(chain.size)), **rescaled.data}
    return Section([*blocks, part.result(fact)], data | {key: getattr(chain, key) for key in part.keys})


def _classes(chain: NonNegativeMatrix, part: Part) -> Section:
    names, order, fact = chain.names, chain.canonical_order, chain.structure.fact
    rows = [
        (listing(one.states, names), "yes" if one.closed else "no", str(one.period or "none"), subclasses)
        for one in chain.certified_classes[:LISTED]
        for subclasses in [" -> ".join(f"{{{listing(p, names, 4)}}}" for p in one.subclasses[:6] if one.subclasses[1:])]
        for subclasses in [subclasses + " -> ..." * bool(one.subclasses[6:])]
    ]
    width = 4 if any(row[3] for row in rows) else 3
    header, *cells = (
        tuple((text,) for text in row[:width]) for row in [("states", "closed", "period", "cyclic subclasses"), *rows]
    )
    blocks: list[Block] = [part.result(fact), Table(header, tuple(cells))]
    if len(chain.certified_classes) > LISTED:
        blocks.append(said(f"These are the first {LISTED} classes. The JSON report lists them all."))
    if order != sorted(order):
        kinds = "primitive blocks, then periodic blocks by subclass, then the rest"
        blocks.append(
            said(f"The canonical form ({kinds}) has the states in the order {listing(order, names, LISTED)}.")
        )
        if chain.size <= SHOWN_STATES and _small(chain.matrix):
            blocks.append(Display((as_terms(chain.canonical_form),)))
    else:
        blocks.append(said("The matrix is already in canonical form."))
    ordered = [names[state] for state in order] if names else order
    return Section(
        blocks, {"classes": [class_data(one, names) for one in chain.certified_classes], "canonical_order": ordered}
    )


def _index(chain: NonNegativeMatrix, part: Part) -> Section:
    found = chain.found_index
    blocks = [part.result(found.fact)] if found.value and found.fact else []
    return Section(blocks, {"primitivity_index": found.value})


def _by_state(chain: MarkovChain, states: list[int], columns: Sequence[Any], heading: str) -> list[Block]:
    """A table with a column for each closed class."""
    closed = chain.closed_classes[:SHOWN_STATES]
    titles = [f"{heading} {{{listing(one.states, chain.names, 3)}}}" for one in closed]
    header = (("state",), *((title if closed[1:] else "probability",) for title in titles))
    shown = [[column[i] for column in columns[: len(closed)]] for i in states[:LISTED]]
    table = Table(
        header, tuple(((name(i, chain.names),), *map(cell, row)) for i, row in zip(states, shown, strict=False))
    )
    whole = len(shown) == len(states) and len(closed) == len(columns) and all(is_short(v) for r in shown for v in r)
    return [
        table,
        *[said("The table is rounded or cut short. The JSON report holds every value in full.")] * (not whole),
    ]


def _laws(chain: MarkovChain, part: Part) -> Section:
    found = chain.found_laws
    data = {"stationary_distributions": [list(map(exact, law)) for law in found.value]}
    likeliest = sorted(range(chain.size), key=lambda i: -float(found.value[0][i]) * (chain.size > LISTED))
    lead = "Each closed class has one law" if found.value[1:] else "There is one law"
    result = _result(part, found.fact, Eq(LAW * A, LAW), premises=(f"{lead} ", LAW, ", given below, with:"))
    return Section([result, *_by_state(chain, likeliest, found.value, "on")], data)


def _absorption(chain: MarkovChain, part: Part) -> Section:
    found = chain.found_absorption
    data = {"absorption": [list(map(exact, row)) for row in found.value]}
    transient = [state for one in chain.certified_classes if not one.closed for state in one.states]
    if not transient or len(chain.closed_classes) == 1:
        return Section((), data)
    premises = (
        "The chances ",
        ABSORBED,
        " to end in a closed class, given below, are 1 on it and 0 on the others, and:",
    )
    result = _result(part, found.fact, Eq(A * ABSORBED, ABSORBED), premises=premises)
    return Section(
        [result, *_by_state(chain, sorted(transient), list(zip(*found.value, strict=True)), "ends in")], data
    )


def _limit(chain: MarkovChain, part: Part) -> Section:
    listed = chain.limit if chain.size <= _LIMIT_LISTED else None
    small = listed is not None and _small(listed)
    words = (
        "" if chain.converges else "The powers do not converge, since a closed class is periodic. Their averages do. "
    )
    mixture = "mixes the stationary laws by its state's chances to end in each" if chain.closed_classes[1:] else ""
    is_exact = chain.found_laws.fact and chain.found_absorption.fact
    result = _result(
        part,
        chain.settling.limit(small) if is_exact else None,
        Eq(limit_of_powers(chain.converges), LIMIT),
        premises=(f"{words}Each row of ", "the limit" if small else LIMIT, f" {mixture or 'is the stationary law'}:"),
        numeric=_limit_in_floats(chain) if chain.size <= _CROSS_CHECKED else None,
    )
    return Section([result], {"converges": chain.converges, "limit": listed and [list(map(exact, r)) for r in listed]})


@one_thread()
def _limit_in_floats(chain: MarkovChain) -> CrossCheck:
    """A chain that stays put half of the time has the same limit, and no period."""
    if chain.exact.values.min() < 1e-280 ** (1 if chain.exact.positive else 1 / chain.size):
        return CrossCheck(None, detail="the chance of a path may be too small for floating point")
    power = (chain.exact.floats + np.eye(chain.size)) / 2
    for _ in range(1100):
        if (
            abs((following := rates.squared(power)) - power).max() < 1e-15
            and (abs(following - power) <= 1e-9 * power).all()
        ):
            break
        power = following
    claimed = np.array(chain.absorption, float) @ np.array(chain.stationary_distributions, float)
    return CrossCheck(bool(abs(power - claimed).max() < 1e-7), ("repeated squaring in floating point",))


def _coefficient(part: Part, fact: Fact, value: Expr, size: float) -> Section:
    long = any(isinstance(node, Num) and node.value > LONG for node in walk(value))
    about = "" if isinstance(value, Num) or long else f"this is about {size:.6g}"
    return Section([part.result(fact, answer=value, reason=about)], {part.label: value})


def _dobrushin(chain: MarkovChain, part: Part) -> Section:
    value, fact = chain.found_dobrushin.value, chain.found_dobrushin.fact
    if value.denominator > LONG:
        low, high = (decimal(Fraction(floor(value * 10**9) + step, 10**9)) for step in (0, 1))
        fact = decide((low <= DOBRUSHIN(A)) & (DOBRUSHIN(A) <= high), [fact]) or fact
    return _coefficient(part, fact, expr(value), float(value))


def _birkhoff(chain: NonNegativeMatrix, part: Part) -> Section:
    found = chain.found_birkhoff
    if found.value is None or found.fact is None:
        return Section([said("Birkhoff's coefficient is not defined, since a column is zero.")], {"birkhoff": None})
    return _coefficient(part, found.fact, found.value, rates.float_value(found.value))


def _forgetting(epsilon: Fraction, chain: MarkovChain, part: Part) -> Section:
    found = chain.found_forgetting(epsilon)
    data = {"epsilon": expr(epsilon), "steps_to_forget": found.value}
    if found.value is None:
        cause = "it has several closed classes" if chain.closed_classes[1:] else "its closed class is periodic"
        return Section([said(f"The chain never forgets its start, since {cause}.")], data)
    lead = ("The laws from any two starts first come within ", expr(epsilon), " in total variation at the step:")
    return Section([_result(part, found.fact, Eq(FORGETS(epsilon), found.value), premises=lead)], data)


def _eigenvalue_data(found: Eigenvalue | None) -> dict[str, Any] | None:
    if found is None:
        return None
    return {
        "real": found.value.real + 0.0,
        "imaginary": abs(found.value.imag) + 0.0,
        "modulus": abs(found.value) + 0.0,
        "modulus_between": found.interval and list(map(expr, found.interval)),
        "exact": None if found.exact is None else expr(found.exact),
    }


def _eigenvalues(chain: NonNegativeMatrix, part: Part) -> Section:
    fact, first, second = chain.found_eigenvalues.fact, chain.perron_root, chain.second_eigenvalue
    data = {"perron_root": _eigenvalue_data(first), "second_eigenvalue": _eigenvalue_data(second)}
    if not fact:
        radius, modulus = (decimal(Fraction(f"{abs(e.value) if e else 0:.6g}")) for e in (first, second))
        reason = "the eigenvalues are in floating point, rounded; --certify gives intervals"
        return Section([part.estimate(Eq(RADIUS(A), radius) & Eq(abs(SECOND(A)), modulus), reason=reason)], data)
    result = part.result(fact)
    if second:
        pair = f"{second.value.real:.6g}" + (f" +/- {abs(second.value.imag):.6g}i" if second.value.imag else "")
        value = f"about {pair}" if second.exact is None else second.exact
        result = replace(result, reason=f"the second eigenvalue is {value}")
    return Section([result], data)


def powers_section(fact: Fact | None, part: Part) -> Section:
    if fact is None:
        return Section((), {"powers": None})
    claim = fact.claim
    equation = claim.conclusion if isinstance(claim, Implies) else claim
    if not isinstance(equation, Rel) or sum(isinstance(n, Num) and n.value > 10**12 for n in walk(equation.right)):
        return Section((), {"powers": None})
    matrix = equation.left.children()[0]
    named = substitute(claim, {equation.left: substitute(equation.left, {matrix: A})})
    result = replace(part.result(fact, answer=equation.right), statement=named)
    when = claim.premise if isinstance(claim, Implies) else TRUE
    return Section([result], {"powers": {"when": when, "given": result.given, "formula": equation.right}})
