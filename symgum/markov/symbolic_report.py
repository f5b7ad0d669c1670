"""The sections of the reports on a matrix of formulas, a product and a family."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import prod
from operator import matmul
from typing import Any

from symgum.errors import LimitError
from symgum.markov import rates
from symgum.markov.chain import Found
from symgum.markov.numeric_report import powers_section
from symgum.markov.parametric import MOST_CASES, ChainCase, ParametricChain, tidy
from symgum.markov.products import ChainFamily, ChainProduct
from symgum.markov.sections import LISTED, Part, Section, cell, class_data, listing, rescaling, said
from symgum.proof.chain_families import PRODUCT
from symgum.proof.chain_formulas import Pattern, admissible, by_cases, conclusion
from symgum.proof.chain_terms import DOBRUSHIN, LAW, LIMIT, STEP, A
from symgum.proof.kernel import Fact
from symgum.proof.record import Block, Case, Display, Paragraph, Prose, Result, Table
from symgum.terms import TRUE, Eq, Formula, any_of, conjuncts, expr, log

_TIMES = (1, 2, 3, 5, 10, 20, 50, 100, 1000)


def parametric_parts(chain: ParametricChain, epsilon: Fraction) -> list[Part]:
    return [
        Part("qualities", "the matrix", ("admissible",), partial(_admissible, chain)),
        Part("classes", "classes", ("when", "classes", "primitivity_index", "cases"), partial(_classes, chain)),
        Part("stationary", "stationary laws and limit", ("stationary_distributions",), partial(_settling, chain)),
        Part("dobrushin", "Dobrushin's coefficient", ("dobrushin",), partial(_dobrushin, chain, epsilon)),
        Part("birkhoff", "Birkhoff's coefficient", ("birkhoff",), partial(_birkhoff, chain)),
        Part("powers", "powers in closed form", ("powers", "eigenvalues"), partial(_powers, chain)),
    ]


def _admissible(chain: ParametricChain, part: Part) -> Section:
    rescaled = rescaling(chain.rescaled, chain.names)
    blocks: list[Block] = [said(f"The states are {listing(range(chain.size), chain.names)}."), *rescaled.blocks]
    blocks += [Display((Eq(A, chain.matrix),)), part.result(admissible(chain.matrix, chain.assumed, chain.admissible))]
    data = {"states": list(chain.names or range(chain.size)), "admissible": chain.admissible, **rescaled.data}
    return Section(blocks, data)


def _by_case(chain: ParametricChain, part: Part, tell: Callable[[ChainCase], tuple[Fact, Formula, Prose]]) -> Result:
    """`tell` gives a pattern's fact, the part of it to display, and a note. Patterns that agree are told as one."""
    groups: dict[tuple[Formula, Prose], list[tuple[Pattern, Fact]]] = {}
    for case in chain.cases:
        fact, then, note = tell(case)
        groups.setdefault((then, note), []).append((case.pattern, fact))
    whens = [tidy(any_of(pattern.when for pattern, _ in group)) for group in groups.values()]
    cases = (
        Case(w, then=None if then == TRUE else then, note=note) for w, (then, note) in zip(whens, groups, strict=True)
    )
    covered = chain.admissible if chain.complete else whens[0]
    return part.result(by_cases(covered, list(zip(whens, groups.values(), strict=True))), cases=tuple(cases))


def _case_data(chain: ParametricChain, case: ChainCase) -> dict[str, Any]:
    support, settling = case.support, case.settling.value
    return {
        "when": tidy(case.when),
        "classes": [class_data(one, chain.names) for one in support.certified_classes],
        "canonical_order": [chain.names[i] if chain.names else i for i in support.canonical_order],
        **{key: getattr(support, key) for key in ("allowable", "irreducible", "primitive", "primitivity_index")},
        "stationary_distributions": settling.laws.rows,
        "absorption": settling.absorption.rows,
        "converges": support.converges,
        "limit": settling.limit.rows,
        "birkhoff": chain.birkhoff(case),
    }


def _classes(chain: ParametricChain, part: Part) -> Section:
    def tell(case: ChainCase) -> tuple[Fact, Formula, Prose]:
        told = [
            f"{{{listing(one.states, chain.names)}}} is {'closed' if one.closed else 'transient'}"
            + (f" with period {one.period}" if one.kind == "periodic" else "")
            for one in case.support.certified_classes
        ]
        fact = case.pattern.classes()
        return fact, conclusion(fact), () if case.support.primitive else ("The class " + "; ".join(told),)

    blocks: list[Block] = [_by_case(chain, part, tell)]
    if not chain.complete:
        text = f"The entries can vanish in more than {MOST_CASES} ways, so only the fewest zeros are treated. "
        blocks.append(said(text + "Choose others with --assume or --at."))
    cases = [_case_data(chain, case) for case in chain.cases]
    return Section(blocks, cases[0] | {"complete": chain.complete, "cases": cases})


def _settling(chain: ParametricChain, part: Part) -> Section:
    def tell(case: ChainCase) -> tuple[Fact, Formula, Prose]:
        laws, chances, limit = conjuncts(conclusion(case.settling.fact))
        if not case.settling.value.laws.rows[1:]:
            return case.settling.fact, laws, ("Each row of ", LIMIT, " is ", LAW)
        return case.settling.fact, laws, ("The chances to end in each are ", chances, ", and ", limit)

    result = _by_case(chain, part, tell)
    names = " is the limit of the powers or, where a closed class is periodic, of their averages."
    return Section([said("Below, ", LAW, " is the stationary law of a closed class, and ", LIMIT, names), result])


def _dobrushin(chain: ParametricChain, epsilon: Fraction, part: Part) -> Section:
    value, tau = chain.dobrushin, DOBRUSHIN(A)
    blocks: list[Block] = [part.result(chain.rules.dobrushin(), answer=value)]
    if value not in (expr(0), expr(1)):
        steps = STEP >= log(epsilon) / log(tau)
        blocks.append(
            said(
                "Where ",
                (tau > 0) & (tau < 1),
                ", the start is forgotten to within ",
                expr(epsilon),
                " once ",
                steps,
                ".",
            )
        )
    return Section(blocks, {"dobrushin": value})


def _birkhoff(chain: ParametricChain, part: Part) -> Section:
    def tell(case: ChainCase) -> tuple[Fact, Formula, Prose]:
        value, fact = case.pattern.birkhoff
        return fact, conclusion(fact), ("A column is zero, so the coefficient is not defined",) * (value is None)

    return Section([_by_case(chain, part, tell)])


def _powers(chain: ParametricChain, part: Part) -> Section:
    section, values = powers_section(chain.closed_form, part), chain.eigenvalues
    lead = "The eigenvalues are " if len(values) == chain.size else "The eigenvalues include "
    listed = [piece for value in values for piece in (", ", value)][1:]
    blocks = [said(lead, *listed, ". The Perron root is 1."), *section.blocks] if values[1:] else section.blocks
    return Section(blocks, section.data | {"eigenvalues": values})


def product_part(product: ChainProduct) -> Part:
    def make(part: Part) -> Section:
        values, value, bound = [one.dobrushin for one in product.factors], expr(product.dobrushin), expr(product.bound)
        rows = tuple(
            ((str(n),), cell(v) if isinstance(v, Fraction) else (v,)) for n, v in enumerate(values[:LISTED], 1)
        )
        blocks: list[Block] = [said(A, f" is the product of {len(values)} matrices, from left to right.")]
        for n, one in enumerate(product.factors, 1):
            blocks += [
                said(f"Factor {n}: ", *b.text)
                for b in rescaling(one.rescaled, one.names).blocks
                if isinstance(b, Paragraph)
            ]
        if (fact := product.found_bound.fact) is None:
            raise LimitError("the bound was not certified")
        result = part.result(fact, answer=bound)
        data = {
            "factors": [
                {"dobrushin": expr(one.dobrushin), **rescaling(one.rescaled, one.names).data} for one in product.factors
            ],
            "bound": bound,
            "dobrushin": value,
        }
        return Section([*blocks, Table((("factor",), (DOBRUSHIN,)), rows), result], data)

    return Part("bound", "bound by the factors' coefficients", ("factors", "bound"), make)


def family_parts(family: ChainFamily) -> list[Part]:
    t = family.t
    each, whole = A[t], PRODUCT[t]

    def matrices(part: Part) -> Section:
        rescaled = rescaling(family.rescaled, family.names)
        blocks: list[Block] = [*rescaled.blocks, Display((Eq(each, family.matrix),))]
        blocks.append(said(whole, " is the product of these matrices from ", A[family.start], " to ", each, "."))
        result = part.result(family.rules.always_stochastic())
        return Section([*blocks, result], {"time": t, "start": family.start, **rescaled.data})

    def formula(find: Callable[[], Found[Any] | None], part: Part) -> Section:
        if (found := find()) is None or found.fact is None:
            return Section((), {part.label: None})
        return Section([part.result(found.fact, answer=(value := expr(found.value)))], {part.label: value})

    def table(part: Part) -> Section:
        products = list(accumulate(factors := family.floats(_TIMES[-1]), matmul))
        taus = list(map(rates.float_dobrushin, factors))
        rows = [
            (family.start + k - 1, taus[k - 1], rates.float_dobrushin(products[k - 1]), prod(taus[:k])) for k in _TIMES
        ]
        header = ((t,), (DOBRUSHIN(each),), (DOBRUSHIN(whole),), ("bound",))
        shown = Table(header, tuple(tuple((f"{round(value, 13):.6g}",) for value in row) for row in rows))
        keys = ("time", "dobrushin", "product_dobrushin", "bound")
        return Section([said("In floating point:"), shown], {"table": [dict(zip(keys, r, strict=True)) for r in rows]})

    def ergodicity(part: Part) -> Section:
        if not family.ergodicity:
            raise LimitError(
                "the coefficients are not shown to stay 1/t from 1, nor the determinants within 1/t**2 of it"
            )
        forgets, test, fact = family.ergodicity
        why = "coefficients stay far enough from 1" if forgets else "moduli of the determinants approach 1 too fast"
        return Section([part.result(fact, proof=(said(f"The {why}:"), Display((test,))))], {part.label: forgets})

    rules = family.rules
    wanted: list[tuple[str, str, Callable[[Part], Section]]] = [
        ("stochastic", "the matrices", matrices),
        ("dobrushin", "each coefficient", partial(formula, lambda: Found(rules.coefficient, rules.dobrushin()))),
        ("product", "the product", partial(formula, lambda: family.closed_form)),
        ("bound", "its bound", partial(formula, lambda: family.bound)),
        ("product_dobrushin", "its coefficient", partial(formula, lambda: family.coefficient)),
        ("limit", "the limit", partial(formula, lambda: family.limit)),
        ("table", "the first products", table),
        ("weakly_ergodic", "forgetting", ergodicity),
    ]
    return [Part(label, title, (label,) * (label != "stochastic"), make) for label, title, make in wanted]
