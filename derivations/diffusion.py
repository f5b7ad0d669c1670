"""Bengio and Frasconi, "Diffusion of context and credit information in Markovian models" (JAIR 1995), checked."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import mul
from typing import Any

import numpy as np

from symgum import (
    Curve,
    Decay,
    Derivation,
    Derivative,
    Eq,
    Expr,
    Formula,
    Iff,
    Max,
    Min,
    Named,
    Ne,
    Sum,
    Sym,
    SymgumError,
    all_of,
    birkhoff,
    det,
    dobrushin,
    exists,
    expr,
    forall,
    hmm,
    identity,
    implies,
    markov_chain,
    matrix,
    projective_distance,
    stochastic,
    substitute,
)

paper = Derivation("Diffusion of context and credit in Markovian models: the mathematics, checked")
n, m, t, i, j, k, ell = paper.naturals("n m t i j k ell", tex={"ell": r"\ell"})
p, q, s, c, r, rho, mu, nu, epsilon, delta, tau = paper.reals("p q s c r rho mu nu epsilon delta tau")
a, b, w, x, y = paper.reals("a b w x y")
F, H = paper.functions("F H")
half, third, quarter = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)
EVERY, TWO, THREE = "every `n`", "`n = 2`", "`n = 3`"


def shown(template: str, body: Formula, *args: Any) -> Formula:
    """A claim that is checked in full, and printed in the paper's notation."""
    return Named(template, tuple(map(expr, args)), body)


def over(body: Any, index: Sym, last: Expr = n) -> Expr:
    return Sum(body, index, 1, last)


def chance(value: Expr) -> Formula:
    return (0 <= value) & (value <= 1)


def switching(away: Any, back: Any) -> Any:
    return matrix([[1 - away, away], [back, 1 - back]])


def column(entries: Sequence[Any]) -> Any:
    return matrix([entry] for entry in entries)


def term_by_term(smaller: Expr, larger: Expr, index: Sym, note: str, by: Any = ()) -> None:
    """Sums an inequality that holds at each index, by induction on the number of terms."""
    claim = over(smaller, index, m) <= over(larger, index, m)
    with paper.showing(forall(m, claim), note=note) as summed:
        with paper.induction(claim, on=m, by=by):
            pass
    paper.use(summed.at(m=n))


paper.text("""
    This note goes through the mathematics of Bengio and Frasconi, Diffusion of Context and Credit Information in
    Markovian Models (JAIR 1995). Our copy is a scan that garbles several formulas and stops in section 3.5. Where it is
    garbled we state the standard formula, and make no claim about what the authors printed. The title of each result
    says whether it holds for every number `n` of states, or for which sizes it was proved. A result shown in short
    notation was checked with its entries written out.
""")

paper.section("The forward and backward recursions")
paper.text("""
    Step `t` moves the state by the matrix `A[t]` and emits an output, whose chance in each state stands on the diagonal
    of `Lambda[t]`. Both may depend on an input, so all their entries are independent symbols here. The forward variable
    `alpha[t]` is by definition a sum over the paths up to `t`, and the backward variable `beta[t]` a sum over the paths
    from `t` on.
""")
for size, steps in ((2, 3), (3, 2)):
    states, times, sizes = range(size), range(1, steps + 1), f"`n = {size}`, `T = {steps}`"
    moves = {u: matrix([[Sym(f"a{u}{g}{h}") for h in states] for g in states]) for u in times}
    emits = {u: [Sym(f"e{u}{g}") for g in states] for u in times}
    outputs, start = {u: column(emits[u]) for u in times}, [Sym(f"alpha{g}") for g in states]
    trellis = hmm(start, moves, outputs, [0] * steps, inputs=times)
    alpha = [[trellis.paths(u, g) for g in states] for u in range(steps + 1)]
    beta = [[trellis.paths_after(u, g) for g in states] for u in range(steps + 1)]
    forward = all_of(
        Eq(alpha[u][g], emits[u][g] * sum(moves[u].rows[h][g] * alpha[u - 1][h] for h in states))
        for u, g in product(times, states)
    )
    backward = all_of(
        Eq(beta[u - 1][g], sum(moves[u].rows[g][h] * emits[u][h] * beta[u][h] for h in states))
        for u, g in product(times, states)
    )
    recursions = [
        shown(r"\alpha_{i,t} = \Lambda_{t,ii} \sum_\ell A_{t,\ell i}\, \alpha_{\ell,t-1}", forward),
        shown(r"\beta_{i,t} = \sum_\ell A_{t+1,i\ell}\, \Lambda_{t+1,\ell\ell}\, \beta_{\ell,t+1}", backward),
        shown(r"L = \sum_i \alpha_{i,T}", Eq(trellis.paths(), trellis.likelihood)),
    ]
    note = "both sides are the same polynomial"
    paper.have(all_of(recursions), label=f"eq1_n{size}", title=sizes, tag="1" if size == 2 else None, note=note)
    if size > 2:
        continue

    diagonal = {u: matrix([[emits[u][g] if g == h else 0 for h in states] for g in states]) for u in times}
    ahead = reduce(mul, [diagonal[u] * moves[u].T for u in reversed(times)]) * column(start)
    behind = [reduce(mul, [moves[v] * diagonal[v] for v in times[u:]]) * column([1] * size) for u in range(steps)]
    products = [
        shown(r"\alpha_T = \Lambda_T A_T^\top \cdots \Lambda_1 A_1^\top \alpha_0", Eq(column(alpha[-1]), ahead)),
        shown(
            r"\beta_t = A_{t+1} \Lambda_{t+1} \cdots A_T \Lambda_T \beta_T",
            all_of(Eq(column(beta[u]), behind[u]) for u in range(steps)),
        ),
    ]
    paper.have(all_of(products), label="eq2", title=sizes, tag="2")

    silent = {u: column([1] * size) for u in times}
    laws = [hmm([int(g == h) for h in states], moves, silent, [0] * steps, inputs=times) for g in states]
    reached = matrix([[law.paths(steps, h) for h in states] for law in laws])
    transfer = shown(r"P(x_T = j \mid x_0 = i) = (A_1 \cdots A_T)_{ij}", Eq(reached, reduce(mul, moves.values())))
    paper.have(transfer, label="eq3", title=sizes, tag="3")

    later = [hmm(start, moves, outputs, [0] * (steps - u), inputs=times[u:]).likelihood for u in range(steps)]
    slopes = all_of(Eq(Derivative(later[u], start[g]), beta[u][g]) for u, g in product(range(steps), states))
    gradient = shown(r"\partial L / \partial \alpha_{i,t} = \beta_{i,t}", slopes)
    paper.have(gradient, label="gradient", title=f"the backward variable is the gradient, {sizes}")

paper.text("""
    So the factors that lead from one time to a later one start a step after the first. Our copy of (1) to (3) seems to
    start them at the first time itself, but those lines are garbled. The reason for the gradient holds at any size: a
    forward step and a backward step are adjoint, so the likelihood is the inner product of the two variables at any
    time, and is linear in `alpha[t]`.
""")
A, Lambda = paper.matrices("A Lambda", n, n)
f, g_, e = paper.matrices("f g e", n, 1, tex={"e": r"\mathbf{1}"})
with paper.assuming(Eq(Lambda.T, Lambda)):
    paper.have(
        Eq(g_.T * (Lambda * A.T * f), (A * Lambda * g_).T * f),
        label="adjoint",
        title=f"the two steps are adjoint, {EVERY}",
    )

paper.section("Paths and periods")
W = matrix([[0, 1, 0], [0, 0, 1], [half, half, 0]])
W_to = {power: matrix(np.linalg.matrix_power(np.array(markov_chain(W).matrix), power)) for power in range(1, 6)}
paper.text("""
    Section 2.2 says that a state of period `d` has return paths of the lengths `d`, `2*d`, `3*d` and so on, and that in
    a primitive matrix a path of length `k` between two states gives one of length `k + 1`. Both are false for
""")
paper.display(Eq(Sym("W", shape=(3, 3)), W))
powers = {power: shown(f"W^{power} = #1", Eq(W**power, W_to[power]), W_to[power]) for power in range(2, 6)}
paper.have(
    powers[3] & powers[4] & powers[5],
    label="return_paths",
    kind="counterexample",
    title=f"not every multiple of the period, {THREE}",
)
paper.text("The first state returns in 3 steps and in 5, so its period is 1, but it does not return in 4.")
paper.have(powers[2], label="longer_paths", kind="counterexample", title=f"not every longer path, {THREE}")
paper.text("""
    The matrix is primitive, since its fifth power is positive. One step leads from the first state to the second, but
    two steps do not. Both statements hold from the primitivity index on: an entry of the next power is an average of a
    column of this one, so a positive power stays positive. Below, `w` is a row, whose sum is 1, and `x` that column.
    For a period `d` above 1, apply this to the `d`-th power on one cyclic subclass.
""")
with paper.assuming(forall(k, (w[k] >= 0) & (x[k] >= c))):
    with paper.lemma("stays_positive", over(w[k] * x[k], k) >= c * over(w[k], k), title=f"repair, {EVERY}"):
        term_by_term(c * w[k], w[k] * x[k], k, "term by term")

paper.section("Eigenvalues")
paper.text("""
    Scale an eigenvector of a stochastic matrix so that its entry of largest modulus is 1, and write its entries in real
    and imaginary parts `x[k]` and `y[k]`. If `w` is the row of that entry, the eigenvalue is the sum of `w[k]` times
    them. So [[eigenvalue_bound]] says that its modulus is at most 1.
""")
with paper.assuming(forall(k, w[k] >= 0), forall(k, x[k] ** 2 + y[k] ** 2 <= 1), label="scaled"):
    X, Y, S = over(w[k] * x[k], k, m), over(w[k] * y[k], k, m), over(w[k], k, m)
    within = (S >= 0) & (X**2 + Y**2 <= S**2)
    with paper.lemma("triangle", forall(m, within), title=f"the triangle inequality, {EVERY}") as triangle:
        paper.text("By induction on `m`. With the three sums of the first `m` terms, and the next term,")
        with paper.induction(within, on=m):
            u_, v_, w_ = x[m + 1], y[m + 1], w[m + 1]
            paper.have((X * u_ + Y * v_) ** 2 <= (X**2 + Y**2) * (u_**2 + v_**2), note="Cauchy and Schwarz")
            paper.have(X * u_ + Y * v_ <= S)
            paper.have((X + w_ * u_) ** 2 + (Y + w_ * v_) ** 2 <= (S + w_) ** 2)
    with paper.assuming(over(w[k], k) <= 1):
        paper.have(
            over(w[k] * x[k], k) ** 2 + over(w[k] * y[k], k) ** 2 <= 1,
            by=triangle.at(m=n),
            label="eigenvalue_bound",
            title=f"the eigenvalue bound, {EVERY}",
        )


def positive(name: str, entries: Expr, height: Any, width: Any) -> Formula:
    inside = (1 <= i) & (i <= height) & (1 <= j) & (j <= width)
    return shown(f"{name} > 0", forall((i, j), implies(inside, entries[i, j] > 0)))


def geometric_approach(chain: Expr, law: Expr, size: Any, name: str) -> Formula:
    inside = (1 <= i) & (i <= size) & (1 <= j) & (j <= size)
    close = forall((t, i, j), implies(inside, abs((chain**t)[i, j] - law[1, j]) <= c * rho**t))
    template = rf"\exists c,\ \rho < 1:\ \lvert ({name}^t)_{{ij}} - v_j \rvert \le c \rho^t"
    return shown(template, exists((c, rho), (0 < rho) & (rho < 1) & close))


PERRON, SENETA = "the Perron-Frobenius theorem", "Seneta's Theorem 4.2"
(v,) = paper.matrices("v", 1, n)
with paper.assuming(Eq(v * A, r * v), Eq(v * e, 1)):
    from_left = paper.have(Eq(v * A * e, r), label="from_left", kind="lemma", title=EVERY)
with paper.assuming(Eq(A * e, e), Eq(v * e, 1)):
    from_right = paper.have(Eq(v * A * e, 1), label="from_right", kind="lemma", title=EVERY)
paper.text("""
    Let `A` be primitive and stochastic. The Perron-Frobenius theorem (the paper's Theorem 1) gives it a root `r` with a
    positive left eigenvector `v`, which we scale to sum to 1:
""")
nonnegative = shown(r"A \ge 0", forall((i, j), implies((1 <= i) & (i <= n) & (1 <= j) & (j <= n), A[i, j] >= 0)))
ones = shown(r"\mathbf{1}_i = 1", forall(i, implies((1 <= i) & (i <= n), Eq(e[i, 1], 1))))
primitive = [nonnegative, ones, Eq(A * e, e), k >= 1, positive("A^k", A**k, n, n)]
with paper.assuming(*primitive, positive("v", v, 1, n), Eq(v * A, r * v), Eq(v * e, 1), label="perron"):
    perron_root = paper.have(
        Eq(r, 1), by=(from_left, from_right), label="perron_root", title=f"the Perron root, {EVERY}"
    )
    pair = Eq(A * f, mu * f - nu * g_) & Eq(A * g_, nu * f + mu * g_) & (f.T * f + g_.T * g_ > 0)
    other = shown(r"\mu + \mathrm{i} \nu \text{ is an eigenvalue}", pair, mu, nu)

    smaller = implies(other & (Ne(mu, 1) | Ne(nu, 0)), mu**2 + nu**2 < 1)
    with paper.lemma(
        "corollary1", smaller, by=perron_root, title=f"the paper's Corollary 1, {EVERY}", kind="corollary"
    ):
        paper.cite(implies(other & (Ne(mu, r) | Ne(nu, 0)), mu**2 + nu**2 < r**2), PERRON)
        paper.text("And `r = 1`, by [[perron_root]].")
    simple = implies(Eq(A * f, r * f), exists(c, Eq(f, c * e)))
    paper.cite(simple, PERRON, label="unique_eigenvector", kind="corollary", title=f"one eigenvector, {EVERY}")
    title = f"the paper's Theorem 2, {EVERY}"
    paper.cite(geometric_approach(A, v, n, "A"), SENETA, label="theorem2", kind="theorem", title=title)

law = matrix(markov_chain(W).stationary_distributions)
with paper.lemma(
    "theorem2_w", geometric_approach(W, law, 3, "W"), title=f"its hypotheses checked, {THREE}", kind="example"
):
    hypotheses = [
        shown(r"W \text{ is stochastic}", stochastic(W)),
        shown("W^5 > 0", all_of([Eq(W**5, W_to[5]), *(entry > 0 for row in W_to[5].rows for entry in row)])),
        shown("v W = v = #1", Eq(law * W, law) & Eq(sum(law.rows[0]), 1), law),
    ]
    paper.have(all_of(hypotheses))
    paper.cite(geometric_approach(W, law, 3, "W"), SENETA)

paper.text("""
    With two states no theorem is needed. Let `M` switch with the chances `p` and `q`, and let `s` be a stationary
    chance of the second state. Write `F(c)` for the matrix below. The next result gives `M**t = F((1 - p - q)**t)` by
    induction.
""")
M, balance = switching(p, q), Eq((1 - s) * p, s * q)


def mixed(weight: Any) -> Any:
    return switching(s * (1 - weight), (1 - s) * (1 - weight))


paper.display(Eq(Sym("M", shape=(2, 2)), M), Eq(Sym("F", F.kind, (2, 2))(c), mixed(c)))
with paper.assuming(balance, label="balance") as balanced:
    stepping = Eq(mixed(1), identity(2)) & Eq(mixed((1 - p - q) ** t) * M, mixed((1 - p - q) ** (t + 1)))
    claim = shown("F(1) = I,\\quad F((1 - p - q)^t)\\, M = F((1 - p - q)^{t+1})", stepping)
    paper.have(claim, label="two_state_powers", kind="theorem", title=f"the paper's Theorem 2, {TWO}")

paper.section("Rank")
U = matrix([[half, half], [half, half]])
paper.text("""
    Section 3.1 says that the rank of a matrix is the dimension of the span of its eigenvectors. It is not: the matrix
    `U` whose entries are all one half is singular, yet it has two independent eigenvectors.
""")
spanning = Eq(U * column([1, 1]), column([1, 1])) & Eq(U * column([1, -1]), column([0, 0]))
paper.have(Eq(det(U), 0) & spanning, label="rank", kind="counterexample", title=f"rank and eigenvectors, {TWO}")
paper.text("For a matrix with a basis of eigenvectors, only those with a nonzero eigenvalue count:")
second = shown("M #1 = (1 - p - q) #1", Eq(M * column([p, -q]), (1 - p - q) * column([p, -q])), column([p, -q]))
paper.have(second & shown(r"\det M = 1 - p - q", Eq(det(M), 1 - p - q)), label="rank_repair", title=f"repair, {TWO}")
paper.text("""
    The section goes on to say that the rank of the powers converges to 1. At `p = 1/4` and `q = 1/4`
    every power has rank 2. Only the limit `F(0)` has rank 1.
""")
regular = shown(r"\det F(2^{-t}) > 0", det(mixed(expr(half) ** t)) > 0)
paper.have(regular, label="rank_of_powers", kind="counterexample", title=f"the powers keep their rank, {TWO}")
paper.have(shown(r"\det F(c) = c", Eq(det(mixed(c)), c)), label="rank_of_limit", title=f"repair, {TWO}")

paper.section("Coefficients of ergodicity")
paper.text("""
    Dobrushin's coefficient (4) is half the largest distance between two rows in the 1-norm. So it is never negative,
    and it is at most 1, since two rows `x` and `y` each sum to 1:
""")
with paper.assuming(forall(k, (x[k] >= 0) & (y[k] >= 0))):
    with paper.lemma(
        "at_most_one",
        over(abs(x[k] - y[k]), k) <= over(x[k], k) + over(y[k], k),
        title=f"the coefficient is at most 1, {EVERY}",
        kind="proposition",
    ):
        term_by_term(abs(x[k] - y[k]), x[k] + y[k], k, "term by term")
general = matrix([[Sym(f"a{g}{h}") for h in range(3)] for g in range(3)])
equal_rows = all_of(Eq(row[h], general.rows[0][h]) for row in general.rows[1:] for h in range(3))
proper = Iff(shown(r"\tau_1(A) = 0", Eq(dobrushin(general), 0)), shown(r"A \text{ has equal rows}", equal_rows))
paper.have(proper, label="proper", title=f"the coefficient is proper, {THREE}")

paper.text("""
    For submultiplicativity, take two different rows of the first factor. Their difference is `x - y`, where `x` and `y`
    are its positive and negative parts. These have the same sum, which is at most the first factor's coefficient. Let
    the second factor have the entries `b[k, ell]` and a coefficient of at most `tau`. The same two rows of the product
    differ by `(x - y)*b`. With `w` for the signs of that difference, dividing the next result by the common sum bounds
    half their distance by that sum times `tau`.
""")
with paper.assuming(forall(k, (x[k] >= 0) & (y[k] >= 0)), forall(ell, abs(w[ell]) <= 1), label="parts"):
    rows = paper.assume(over(abs(b[i, ell] - b[j, ell]), ell) <= 2 * tau, forall=(i, j), label="close_rows")
    X, Y = over(x[k], k), over(y[k], k)
    distance = over(w[ell] * over((Y * x[k] - X * y[k]) * b[k, ell], k), ell) / 2
    with paper.lemma(
        "submultiplicative", distance <= X * Y * tau, title=f"submultiplicativity, {EVERY}", kind="theorem"
    ):
        signed = {index: over(w[ell] * b[index, ell], ell) for index in (i, j, k)}
        with paper.showing(forall((i, j), signed[i] - signed[j] <= 2 * tau)) as near:
            term_by_term(w[ell] * (b[i, ell] - b[j, ell]), abs(b[i, ell] - b[j, ell]), ell, "term by term")
            paper.use(rows.at(i=i, j=j))
        mean = over(x[k] * signed[k], k)
        with paper.showing(forall(j, mean <= X * (signed[j] + 2 * tau))) as averaged:
            term_by_term(x[k] * signed[k], x[k] * (signed[j] + 2 * tau), k, "averaging over `x`", near.at(i=m + 1, j=j))
        term_by_term(y[j] * mean, y[j] * X * (signed[j] + 2 * tau), j, "and over `y`", averaged.at(j=m + 1))
        paper.text("It remains to exchange the two sums.")

N = switching(a, b)
multiplied = switching(p * (1 - b) + (1 - p) * a, q * (1 - a) + (1 - q) * b)
equality = Eq(M * N, multiplied) & Eq(dobrushin(multiplied), dobrushin(M) * dobrushin(N))
paper.have(shown(r"\tau_1(M N) = \tau_1(M)\, \tau_1(N)", equality), label="multiplicative", title=f"equality, {TWO}")

paper.text("""
    Birkhoff's coefficient is the least factor by which a matrix shrinks every projective distance. If a distance `d[0]`
    becomes `d[1]` under a matrix of coefficient `a`, and then `d[2]` under one of coefficient `b`, then
""")
(d,) = paper.reals("d")
shrinks = implies((b >= 0) & (d[1] <= a * d[0]) & (d[2] <= b * d[1]), d[2] <= a * b * d[0])
paper.have(shrinks, label="birkhoff_submultiplicative", title=f"submultiplicativity, {EVERY}")
paper.text("""
    For a positive matrix we take Birkhoff's closed formula, in the least cross ratio of its entries, as the definition.
    A zero coefficient means equal rows only for a stochastic matrix; otherwise proportional rows are enough.
""")
proportional = matrix([[1, 1], [2, 2]])
paper.have(
    shown(r"\tau_B #1 = 0", Eq(birkhoff(proportional), 0), proportional),
    label="proportional",
    kind="example",
    title=f"proportional rows, {TWO}",
)

paper.section("Products need not forget")
paper.text("""
    Section 3.3 says that if every factor has a coefficient below 1, then the coefficient of the product tends to 0.
    This is false. Let `E[t]` switch either way with the chance `1/(2*(t + 1)**2)`. It is positive, and both of its
    coefficients are below 1. The products `P[t]` keep half of what they knew for ever:
""")


def symmetric(memory: Expr) -> Any:
    return switching((1 - memory) / 2, (1 - memory) / 2)


def at(term: Any, time: Any) -> Any:
    return substitute(term, {t: expr(time)})


def are_products(factor: Expr, closed: Expr, name: str) -> Formula:
    holds = Eq(at(closed, 1), at(factor, 1)) & Eq(closed * at(factor, t + 1), at(closed, t + 1))
    return shown(f"P_1 = {name}_1,\\ P_{{t+1}} = P_t {name}_{{t+1}}", holds)


def coefficients(of: Expr, name: str, value: Expr) -> Formula:
    both = Eq(dobrushin(of), value) & Eq(birkhoff(of), value)
    return shown(rf"\tau_1({name}) = \tau_B({name}) = #1", both, value)


kept, lasting = 1 - 1 / (t + 1) ** 2, (t + 2) / (2 * t + 2)
factor, whole = symmetric(kept), symmetric(lasting)
with paper.lemma(
    "no_forgetting",
    shown(r"\tau(E_t) < 1", (dobrushin(factor) < 1) & (birkhoff(factor) < 1))
    & shown(r"\tau(P_t) > \tfrac12", (dobrushin(whole) > half) & (birkhoff(whole) > half)),
    given=t >= 1,
    kind="counterexample",
    title=f"coefficients below 1 are not enough, {TWO}",
):
    paper.text("The products are")
    tidy = matrix([[3 * t + 4, t], [t, 3 * t + 4]])
    paper.have(shown(r"P_t = \frac{1}{4 (t + 1)} #1", Eq(whole, tidy / (4 * (t + 1))), tidy))
    paper.have(are_products(factor, whole, "E"), note="multiplying out")
    paper.have(coefficients(factor, "E_t", kept))
    paper.have(coefficients(whole, "P_t", lasting))

paper.text("""
    What is needed is that the factors stay far enough from 1. Let `r[t]` be the coefficient of a factor and `c[t]` that
    of the product, for either coefficient. By submultiplicativity,
""")
with paper.assuming(c[0] <= 1, forall(t, chance(r[t]) & (c[t] >= 0) & (c[t + 1] <= c[t] * r[t + 1])), label="chained"):
    lost = over(1 - r[k], k, t)
    bounded = (lost >= 0) & (c[t] * (1 + lost) <= 1)
    with paper.lemma("forgetting", forall(t, bounded), kind="theorem", title=f"repair, {EVERY}"):
        paper.text("By induction on `t`:")
        with paper.induction(bounded, on=t):
            paper.have(r[t + 1] * (2 - r[t + 1] + lost) <= 1 + lost)
            paper.have(c[t + 1] * (2 - r[t + 1] + lost) <= c[t] * (1 + lost))
paper.text("""
    So the product forgets whenever that sum diverges, as it does if the coefficients stay below some bound less than 1.
""")

paper.text("""
    The same sentence concludes that the product has a limit of rank 1. Even a coefficient of 0 gives no limit, as the
    paper itself notes after its Theorem 3. Alternate `U` with the matrix `V` below: each product is its last factor.
""")
V = matrix([[third, 2 * third], [third, 2 * third]])
alternating = shown("U V = V = #1", Eq(U * V, V), V) & shown("V U = U", Eq(V * U, U))
paper.have(
    alternating & shown(r"\tau_1(V) = 0", Eq(dobrushin(V), 0)),
    label="no_limit",
    kind="counterexample",
    title=f"forgetting without a limit, {TWO}",
)
paper.text(
    "A limit follows if the factors share a stationary law, since each row of a product `M` is then close to it:"
)
with paper.assuming(balanced, chance(s)):
    near_law = (abs(p - s) <= dobrushin(M)) & (abs(1 - q - s) <= dobrushin(M))
    paper.have(shown(r"\lvert M_{i2} - s \rvert \le \tau_1(M)", near_law), label="limit_repair", title=f"repair, {TWO}")

paper.section("The two coefficients differ")
paper.text("""
    Definition 7 lets either coefficient define weak ergodicity, but they give different notions. The powers of the
    matrix `K` with `p = 0` and `q = 1/2` tend to rank 1, and never become positive.
""")
K, K_t = switching(0, half), matrix([[1, 0], [1 - expr(half) ** t, expr(half) ** t]])
fading = shown(r"\tau_1(K^t) = 2^{-t}", Eq(dobrushin(K_t), expr(half) ** t))
of_K = shown("K^t = #1", Eq(at(K_t, 0), identity(2)) & Eq(K_t * K, at(K_t, t + 1)), K_t)
paper.have(of_K & fading, label="dobrushin_forgets", kind="counterexample", title=f"forgetting by Dobrushin, {TWO}")
paper.text("""
    Our copy shows only the first condition of Theorem 3: the products of allowable matrices are weakly ergodic only if
    they end up positive. By the last result this cannot be about Dobrushin's coefficient. For Birkhoff's it rests on
    the fact that an allowable matrix with a coefficient below 1 is positive.
""")


def contracts(rows: Any, name: str) -> Formula:
    """Birkhoff's coefficient is below 1, by its definition."""
    images = [[rows[0][h] + ratio * rows[1][h] for h in range(2)] for ratio in (mu, nu)]
    shorter = projective_distance(*images) <= rho * projective_distance([1, mu], [1, nu])
    always = forall((mu, nu), implies((mu > 0) & (nu > 0), shorter))
    return shown(rf"\tau_B({name}) < 1", exists(rho, (rho < 1) & always))


def theorem3(rows: Any, name: str) -> tuple[Formula, Formula]:
    """The hypothesis, and the theorem."""
    entries, lines = [entry for row in rows for entry in row], [*rows, *zip(*rows, strict=True)]
    allowable = all_of([*(entry >= 0 for entry in entries), *(first + last > 0 for first, last in lines)])
    hypothesis = shown(rf"{name} \text{{ is allowable}}", allowable)
    conclusion = shown(f"{name} > 0", all_of(entry > 0 for entry in entries))
    return hypothesis, implies(hypothesis & contracts(rows, name), conclusion)


LEMMAS = "Seneta's Lemmas 3.3 and 3.4"
any_product = [[a[1, 1], a[1, 2]], [a[2, 1], a[2, 2]]]
title = f"the first condition of the paper's Theorem 3, stated for {TWO}"
paper.cite(theorem3(any_product, "P")[1], LEMMAS, label="theorem3", kind="theorem", title=title)
with paper.lemma(
    "birkhoff_remembers", ~contracts(K_t.rows, "K^t"), kind="counterexample", title=f"but not by Birkhoff, {TWO}"
):
    allowable, applied = theorem3(K_t.rows, "K^t")
    with paper.induction(expr(half) ** t <= 1, on=t):
        pass
    paper.have(allowable, note="the hypothesis")
    paper.cite(applied, LEMMAS)
paper.text("One direction survives: weak ergodicity by Birkhoff's coefficient implies it by Dobrushin's.")
with paper.assuming((0 < p) & (p < 1), (0 < q) & (q < 1)):
    ordered = shown(r"\tau_1(M) \le \tau_B(M)", dobrushin(M) <= birkhoff(M))
    paper.have(ordered, label="coefficients_ordered", title=f"repair, {TWO}")

paper.section("The canonical form and the periodic case")
mixture = markov_chain(
    [
        [0, 0, 0, 1, 0],
        [quarter, quarter, half, 0, 0],
        [0, 0, third, 0, 2 * third],
        [1, 0, 0, 0, 0],
        [0, 0, half, 0, half],
    ]
)
relabelling = matrix([[int(state == h) for h in range(5)] for state in mixture.canonical_order])
given, canonical = matrix(mixture.matrix), matrix(mixture.canonical_form)
order = ", ".join(str(state + 1) for state in mixture.canonical_order)
paper.text(f"""
    Relabelling the states puts any stochastic matrix in the form (5): primitive blocks, periodic blocks, and last the
    transient states. Here the permutation `Pi` lists the states in the order {order}.
""")
relabelled = shown(r"\Pi #1 \Pi^\top = #2", Eq(relabelling * given * relabelling.T, canonical), given, canonical)
paper.have(relabelled, label="eq5", tag="5", kind="example", title="`n = 5`")
B, C, D, L, Q, R = paper.matrices("B C D L Q R", n, n)
paper.text("Products keep that form, and their diagonal blocks multiply on their own:")
blocks = Eq(matrix([[B, 0], [L, Q]]) * matrix([[C, 0], [D, R]]), matrix([[B * C, 0], [L * C + Q * D, Q * R]]))
paper.have(blocks, label="blocks", title=f"blocks of size `n`, {EVERY}")

paper.text("""
    Section 3.4 is garbled in our copy, but seems to say that the transient states are left for good, also in a
    non-homogeneous chain whose zeros stay in place. That needs a further condition. Let `G[t]` keep its first state,
    and leave its second with the chance `1/(t + 1)**2`. Then the chain stays in the second for ever with the chance one
    half:
""")
leaking, staying = switching(0, 1 - kept), matrix([[1, 0], [1 - lasting, lasting]])
paper.display(Eq(Sym("P", shape=(2, 2))[t], staying))
with paper.assuming(t >= 1):
    claim = are_products(leaking, staying, "G") & (lasting > half)
    paper.have(claim, label="never_left", kind="counterexample", title=f"a transient state that is kept, {TWO}")
paper.text("""
    The section also says that a primitive block then loses its start. [[no_forgetting]] refutes this too, since its
    factors are all positive. Both statements hold if the positive entries are bounded below. Over as many steps as it
    takes to leave, or to reach one state from all, each row then puts at least some `delta > 0` on one target. So the
    chance to be still transient shrinks by `1 - delta`. So does Dobrushin's coefficient, since two rows that share
    `delta` in a column, here the last, are that close. Either way [[geometric]] applies.
""")
with paper.assuming(forall(k, (x[k] >= 0) & (y[k] >= 0)), x[n + 1] >= delta, y[n + 1] >= delta):
    overlap = over(abs(x[k] - y[k]), k, n + 1) <= over(x[k] + y[k], k, n + 1) - 2 * delta
    with paper.lemma("shared_column", overlap, title=f"repair, {EVERY}"):
        term_by_term(abs(x[k] - y[k]), x[k] + y[k], k, "term by term")
with paper.assuming((0 < delta) & (delta <= 1), c[0] <= 1, forall(t, c[t + 1] <= (1 - delta) * c[t])):
    with paper.lemma("geometric", forall(t, c[t] <= (1 - delta) ** t), title=f"repair, {EVERY}"):
        paper.text("By induction on `t`.")
        with paper.induction(c[t] <= (1 - delta) ** t, on=t):
            paper.have(c[t + 1] <= (1 - delta) * (1 - delta) ** t)

paper.text("""
    Our copy ends as the periodic case begins, so what follows is the standard account. A block of period 2 swaps its
    two cyclic subclasses. Its square keeps each of them, so the subclass of the start is never forgotten; and it has
    the eigenvalue `-1`, as section 2.3 says.
""")
cyclic = matrix([[0, C], [D, 0]])
paper.have(
    Eq(cyclic * cyclic, matrix([[C * D, 0], [0, D * C]])), label="periodic", title=f"subclasses of size `n`, {EVERY}"
)
with paper.assuming(Eq(C * e, e), Eq(D * e, e)):
    flipped = Eq(cyclic * column([e, -e]), -column([e, -e]))
    paper.have(flipped, label="periodic_eigenvalue", title=f"subclasses of size `n`, {EVERY}")

paper.section("Near a permutation")
paper.text("""
    The paper's thesis is that context and credit last longer as the probabilities near 0 and 1. Mix a cyclic
    permutation `Pi` with the uniform matrix `J`, and write `H(c, Pi) = c*Pi + (1 - c)*J`. A step of
    `H(1 - epsilon, Pi)` turns the permutation on and multiplies `c` by `1 - epsilon`. The context that is left is
    Dobrushin's coefficient. The credit is the spread, largest entry minus smallest, of the backward variable when the
    outputs in between tell nothing. Both are multiplied by exactly `c`.
""")


def blurred(weight: Any, turn: int) -> Any:
    return matrix([[weight * int((g + turn) % 3 == h) + (1 - weight) / 3 for h in range(3)] for g in range(3)])


def spread(entries: Sequence[Any]) -> Expr:
    return Max(*entries) - Min(*entries)


with paper.assuming(chance(c)):
    ends, turns = [x[1], x[2], x[3]], range(3)
    steps_on = all_of(Eq(blurred(c, h) * blurred(1 - epsilon, 1), blurred(c * (1 - epsilon), h + 1)) for h in turns)
    earlier = [[sum(map(mul, row, ends)) for row in blurred(c, h).rows] for h in turns]
    claims = [
        shown(r"H(c, \Pi^t)\, H(1 - \epsilon, \Pi) = H(c (1 - \epsilon), \Pi^{t+1})", steps_on),
        shown(r"\tau_1(H(c, \Pi^t)) = c", all_of(Eq(dobrushin(blurred(c, h)), c) for h in turns)),
        shown(
            r"\mathrm{spread}(H(c, \Pi^t)\, \beta) = c\ \mathrm{spread}(\beta)",
            all_of(Eq(spread(credit), c * spread(ends)) for credit in earlier),
        ),
    ]
    paper.have(all_of(claims), label="near_permutation", title=f"context and credit, {THREE}")
with paper.assuming((0 <= epsilon) & (epsilon < delta) & (delta < 1)):
    longer = (0 < (1 - delta) ** t) & ((1 - delta) ** t < (1 - epsilon) ** t)
    with paper.lemma(
        "lasts_longer", forall(t, implies(t >= 1, longer)), title=f"the nearer, the longer, {THREE}", kind="corollary"
    ):
        paper.text("By induction on `t`.")
        with paper.induction(longer, on=t, start=1):
            paper.have((1 - delta) * (1 - delta) ** t < (1 - epsilon) * (1 - epsilon) ** t)
paper.text("""
    Probabilities near 0 and 1 are not enough by themselves. A matrix with equal rows forgets in one step, however close
    its entries are to 0 and 1. Nor are they needed: two uniform blocks keep their block for ever.
""")
collapsing = matrix([[1 - epsilon, epsilon]] * 2)
paper.have(
    shown(r"\tau_1 #1 = 0", Eq(dobrushin(collapsing), 0), collapsing),
    label="not_sufficient",
    kind="counterexample",
    title=f"not sufficient, {TWO}",
)
apart = matrix([[half * (g // 2 == h // 2) for h in range(4)] for g in range(4)])
remembering = shown("Z^2 = Z = #1", Eq(apart * apart, apart), apart) & shown(r"\tau_1(Z) = 1", Eq(dobrushin(apart), 1))
paper.have(remembering, label="not_necessary", kind="counterexample", title="`n = 4`")


def simulated(step: Any, rate: float, steps: int = 30) -> tuple[tuple[float, float], ...]:
    """The context by NumPy's forward products, checked along with the credit against the proved rate."""
    power, credit, points = np.eye(len(step)), np.eye(len(step))[0], [(0.0, 1.0)]
    for time in range(1, steps + 1):
        power, credit = power @ step, step @ credit
        context = abs(power[:, None] - power).sum(axis=2).max() / 2
        if not np.allclose([context, np.ptp(credit)], rate**time, rtol=1e-9, atol=1e-12):
            raise SymgumError(f"NumPy disagrees with the rate {rate} at step {time}")
        points.append((time, context))
    return tuple(points)


curves = [
    Curve(Eq(epsilon, blur), simulated((1 - blur) * np.roll(np.eye(3), 1, axis=1) + blur / 3, 1 - blur))
    for blur in (0.01, 0.1, 0.5)
]
curves.append(Curve("equal rows (0.99, 0.01)", simulated(np.array([[0.99, 0.01]] * 2), 0), dashed=True))
caption = """
    Context and credit after `t` steps of a permutation blurred by `epsilon`, and of a matrix with equal rows. NumPy
    ran both recursions, and each agrees with [[near_permutation]] or [[not_sufficient]] to nine digits.
"""
paper.figure("lasting", Decay(t, "context and credit", tuple(curves), logarithmic=False), caption)

paper.section("The bridge to the GUM")
paper.text("""
    Salaün, Petetin and Desbouvries credit this paper when they say that long memory needs determinism. Let the chain
    `M` be stationary, and let its two states emit with the means `mu` and `nu` and independent noise. By
    [[two_state_powers]] the autocovariance at a lag `t` of at least 1 has the same form as in their GUM: a power of
    `1 - p - q`, which they call `A`, times a constant `B`.
""")
law_, means = [1 - s, s], [mu, nu]
lagged = mixed((1 - p - q) ** t).rows
moment = sum(law_[g] * means[g] * lagged[g][h] * means[h] for g in range(2) for h in range(2))
first_lag = (1 - p - q) * s * (1 - s) * (mu - nu) ** 2
with paper.assuming(balanced), paper.assuming(t >= 1):
    value = (1 - p - q) ** (t - 1) * first_lag
    covariance = Eq(moment - ((1 - s) * mu + s * nu) ** 2, value)
    paper.have(
        shown(r"\mathrm{Cov}(y_0, y_t) = #1", covariance, value),
        label="bridge",
        kind="theorem",
        title=f"the autocovariance, {TWO}",
    )
paper.have(
    shown(r"\tau_1(M) = \lvert 1 - p - q \rvert", Eq(dobrushin(M), abs(1 - p - q))),
    label="bridge_rate",
    title=f"its rate, {TWO}",
)
with paper.assuming(chance(p), chance(q)):
    deterministic = Iff(Eq(abs(1 - p - q), 1), (Eq(p, 0) & Eq(q, 0)) | (Eq(p, 1) & Eq(q, 1)))
    paper.have(deterministic, label="bridge_deterministic", title=f"lasting memory is deterministic, {TWO}")
paper.text("""
    The noise of the outputs takes no part in this, so it may be anything. The GUM is alike. Its state is multiplied by
    `a + b*c` at each step and gets noise of the variance `alpha + c**2*beta`, where `beta` is the variance of the
    output's noise and `eta` that of the state. Its parameters are admissible when
""")
eta, alpha_, beta_ = paper.reals("eta alpha beta")
variances = [eta >= 0, alpha_ >= 0, beta_ >= 0]
admissible = all_of([*variances, Eq(beta_, 1 - b**2 * eta), Eq(alpha_, (1 - a**2 - 2 * a * b * c) * eta - c**2)])
with paper.assuming(admissible, label="admissible"):
    frozen = implies(Eq(abs(a + b * c), 1), Eq(alpha_ + c**2 * beta_, 0))
    paper.have(frozen, label="gum_deterministic", title="one-dimensional state")
noisy = exists((a, b, c, eta, alpha_, beta_), shown(r"\text{admissible}", admissible) & Eq(a + b * c, 1) & (beta_ > 0))
witness = {a: 1, b: 1, c: 0, eta: half, alpha_: 0, beta_: half}
note = "take `a = 1`, `b = 1`, `c = 0`, `eta = 1/2`, `alpha = 0` and `beta = 1/2`"
paper.exhibit(noisy, witness, note=note, label="gum_noisy", kind="example", title="the outputs may stay noisy")
