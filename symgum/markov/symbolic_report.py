"""The sections of the reports on a matrix of formulas, a product and a family."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import prod
from operator import matmul
from typing import Any, TypeVar

from symgum.errors import LimitError
from symgum.markov import rates
from symgum.markov.numeric_report import ERGODIC_THEOREM, powers_section
from symgum.markov.parametric import MOST_CASES, ParametricChain, Pattern, tidy
from symgum.markov.products import ChainFamily, ChainProduct
from symgum.markov.sections import LIMIT, LISTED, Part, Section, cell, class_data, listing, rescaling, said
from symgum.proof.chain_matrix import BIRKHOFF, DOBRUSHIN, INDEX, PERRON_FROBENIUS, STEP, A, is_
from symgum.proof.chain_rates import BIRKHOFF_FORMULA, SUBMULTIPLICATIVE
from symgum.proof.chain_structure import ABSORBED, LAW
from symgum.proof.kernel import Fact, decide
from symgum.proof.record import Block, Case, Display, Paragraph, Result, Table, Verdict
from symgum.terms import Bind, Const, Eq, Expr, Formula, Iff, Matrix, Sym, all_of, any_of, expr, implies, log

K = TypeVar("K", bound=Hashable)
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
    claim = Iff(all_of([is_("stochastic"), chain.assumed]), chain.admissible)
    fact = decide(Iff(chain.conditions, chain.admissible))
    blocks += [Display((Eq(A, chain.matrix),)), part.result(claim, [fact], Verdict.OPEN)]
    data = {"states": list(chain.names or range(chain.size)), "admissible": chain.admissible, **rescaled.data}
    return Section(blocks, data)


def _by_case(
    chain: ParametricChain,
    part: Part,
    key: Callable[[Pattern], K],
    tell: Callable[[Formula, Pattern], Case],
    facts: Sequence[Fact | None],
    *cites: str,
) -> Result:
    """Patterns with the same outcome are told as one case."""
    groups: dict[K, list[Pattern]] = {}
    for case in chain.cases:
        groups.setdefault(key(case), []).append(case)
    cases = tuple(tell(tidy(any_of(case.when for case in group)), group[0]) for group in groups.values())
    covered = chain.admissible if chain.complete else cases[0].when
    union = decide(Iff(covered, any_of(case.when for case in cases)))
    return part.result(covered, [union, *facts], Verdict.OPEN, cites, cases=cases)


def _case_data(chain: ParametricChain, case: Pattern) -> dict[str, Any]:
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
    def words(case: Pattern) -> str:
        if case.support.primitive:
            return ""
        told = [
            f"{{{listing(one.states, chain.names)}}} is {'closed' if one.closed else 'transient'}"
            + (f" with period {one.period}" if one.kind == "periodic" else "")
            for one in case.support.certified_classes
        ]
        return "The class " + "; ".join(told)

    def tell(when: Formula, case: Pattern) -> Case:
        if index := case.support.primitivity_index:
            return Case(when, then=is_("primitive") & Eq(INDEX(A), index))
        return Case(when, then=is_("irreducible", case.support.irreducible), note=(words(case),))

    facts = [case.support.found_index.fact for case in chain.cases]
    blocks: list[Block] = [_by_case(chain, part, lambda c: (words(c), c.support.primitivity_index), tell, facts)]
    if not chain.complete:
        text = f"The entries can vanish in more than {MOST_CASES} ways, so only the fewest zeros are treated. "
        blocks.append(said(text + "Choose others with --assume or --at."))
    cases = [_case_data(chain, case) for case in chain.cases]
    return Section(blocks, cases[0] | {"complete": chain.complete, "cases": cases})


def _settling(chain: ParametricChain, part: Part) -> Section:
    def tell(when: Formula, case: Pattern) -> Case:
        settling = case.settling.value
        if not settling.laws.rows[1:]:
            return Case(when, then=Eq(LAW, settling.laws), note=("Each row of ", LIMIT, " is ", LAW))
        laws = any_of(Eq(LAW, Matrix((law,))) for law in settling.laws.rows)
        chances, limit = Eq(ABSORBED, settling.absorption), Eq(LIMIT, settling.limit)
        return Case(when, then=laws, note=("The chances to end in each are ", chances, ", and ", limit))

    facts = [case.settling.fact for case in chain.cases]
    result = _by_case(chain, part, lambda case: case.settling.value, tell, facts, PERRON_FROBENIUS, ERGODIC_THEOREM)
    names = " is the limit of the powers or, where a closed class is periodic, of their averages."
    return Section([said("Below, ", LAW, " is the stationary law of a closed class, and ", LIMIT, names), result])


def _dobrushin(chain: ParametricChain, epsilon: Fraction, part: Part) -> Section:
    found, tau = chain.found_dobrushin, DOBRUSHIN(A)
    claim = implies(chain.admissible, Eq(tau, found.value))
    blocks: list[Block] = [part.result(claim, [found.fact], Verdict.OPEN, answer=found.value)]
    if found.value not in (expr(0), expr(1)):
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
    return Section(blocks, {"dobrushin": found.value})


def _birkhoff(chain: ParametricChain, part: Part) -> Section:
    def tell(when: Formula, case: Pattern) -> Case:
        if (value := chain.birkhoff(case)) is None:
            return Case(when, note=("A column is zero, so the coefficient is not defined",))
        return Case(when, then=Eq(BIRKHOFF(A), value))

    facts = [case.support.structure.fact for case in chain.cases]
    return Section([_by_case(chain, part, chain.birkhoff, tell, facts, BIRKHOFF_FORMULA)])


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
        facts = [one.found_dobrushin.fact for one in product.factors]
        result = part.result(DOBRUSHIN(A) <= bound, facts, Verdict.OPEN, [SUBMULTIPLICATIVE], answer=bound)
        if isinstance(product.chain, ParametricChain):
            result = replace(result, statement=implies(product.chain.admissible, result.statement))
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
    each, whole, since = A[t], Sym("P", shape=A.shape)[t], t >= family.start

    def matrices(part: Part) -> Section:
        rescaled = rescaling(family.rescaled, family.names)
        blocks: list[Block] = [*rescaled.blocks, Display((Eq(each, family.matrix),))]
        blocks.append(said(whole, " is the product of these matrices from ", A[family.start], " to ", each, "."))
        result = part.result(implies(since, is_("stochastic", True, each)), [family.stochastic], Verdict.OPEN)
        return Section([*blocks, result], {"time": t, "start": family.start, **rescaled.data})

    def formula(attribute: str, claim: Callable[[Expr], Formula], *cites: str) -> Callable[[Part], Section]:
        def make(part: Part) -> Section:
            if (found := getattr(family, attribute)) is None:
                return Section((), {part.label: None})
            value = expr(found.value)
            stated = claim(value) if attribute == "limit" else implies(since, claim(value))
            return Section([part.result(stated, [found.fact], Verdict.OPEN, cites, answer=value)], {part.label: value})

        return make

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
        if not (found := family.ergodicity) or not found.fact:
            raise LimitError(
                "the coefficients are not shown to stay 1/t from 1, nor the determinants within 1/t**2 of it"
            )
        cites = [SUBMULTIPLICATIVE, "the divergence of the harmonic series"]
        if not found.value:
            cites = ["Dobrushin's bound on the eigenvalues", "the convergence of the sum of inverse squares"]
        test = (
            "coefficients stay far enough from 1" if found.value else "moduli of the determinants approach 1 too fast"
        )
        proof = (said(f"The {test}:"), Display((found.fact.claim,)))
        result = part.result(is_("weakly ergodic", found.value), [found.fact], cites=cites, proof=proof)
        return Section([result], {part.label: found.value})

    limit = Bind("limit", t, DOBRUSHIN(whole), (Const("inf"),))
    wanted = [
        ("stochastic", "the matrices", matrices),
        ("dobrushin", "each coefficient", formula("found_dobrushin", lambda value: Eq(DOBRUSHIN(each), value))),
        ("product", "the product", formula("closed_form", lambda value: Eq(whole, value))),
        ("bound", "its bound", formula("bound", lambda value: DOBRUSHIN(whole) <= value, SUBMULTIPLICATIVE)),
        ("product_dobrushin", "its coefficient", formula("coefficient", lambda value: Eq(DOBRUSHIN(whole), value))),
        ("limit", "the limit", formula("limit", lambda value: Eq(limit, value))),
        ("table", "the first products", table),
        ("weakly_ergodic", "forgetting", ergodicity),
    ]
    return [Part(label, title, (label,) * (label != "stochastic"), make) for label, title, make in wanted]
