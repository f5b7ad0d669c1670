"""Salaün, Petetin and Desbouvries, "Comparing the modeling powers of RNN and HMM" (ICMLA 2019), from its model."""

from fractions import Fraction
from itertools import count
from math import floor

from symgum import (
    Cov,
    Derivation,
    Drawn,
    Eq,
    Expr,
    Formula,
    Iff,
    InputError,
    Named,
    Ne,
    Normal,
    Var,
    all_of,
    exists,
    expr,
    forall,
    implies,
    named,
    rational_value,
    sqrt,
    substitute,
)

gum = Derivation("The linear Gaussian GUM: derivations for the comparison of RNN and HMM")
a, b, c, eta, alpha, beta = theta = gum.reals("a b c eta alpha beta")
A, B, s, m, Delta, sigma = gum.reals("A B s m Delta sigma")
t, tau, T, n, i, j = gum.naturals("t tau T n i j")
h, x, y, W, V = gum.processes("h x y W V")
half, third, quarter = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)


def at(*values: Fraction | int) -> Formula:
    """The parameters have these values."""
    return all_of(Eq(parameter, value) for parameter, value in zip(theta, values, strict=True))


gum.section("The model")
gum.text("""
    This appendix derives the results of Salaün, Petetin and Desbouvries, Comparing the modeling powers of RNN
    and HMM (ICMLA 2019), from their model alone. The numbers (7) to (13) are the paper's. The linear Gaussian
    generative unified model (GUM) has a hidden state `h[t]` and an observation `x[t]`, drawn as follows, each
    with fresh noise.
""")
model = gum.model(
    Drawn(h[0], Normal(0, var=eta), tag="7"),
    Drawn(h[t + 1], Normal(a * h[t] + c * x[t], var=alpha), tag="8"),
    Drawn(x[t], Normal(b * h[t], var=beta), tag="9"),
)
gum.text("""
    Throughout, `eta >= 0`, `alpha >= 0` and `beta >= 0`; a variance of zero is a point mass, and `0**0 = 1`. The hidden
    Markov model (HMM) is the case `c = 0`. The deterministic GUM is the case `alpha = 0`, and the recurrent
    network (RNN) adds `c**2 = eta` to that.
""")

gum.section("Unit variance")
gum.text("The paper compares the models under one constraint, which is assumed only where a result says so:")
with gum.assuming(Eq(Var(x[t]), 1), forall=t, label="star", tag=r"\star") as star:
    with gum.lemma("eq10", tag="10", kind="proposition") as eq10:
        gum.text("The variance of the first observation is")
        gum.calc(Var(x[0])).unfold()
        gum.text("and it equals 1, so")
        gum.solve(star.at(t=0), beta)

    with gum.lemma("eq11", tag="11", kind="proposition") as eq11:
        gum.text("The variance of the second observation is")
        gum.calc(Var(x[1])).unfold()
        gum.text("Replacing `beta` by [[eq10]] leaves `alpha` with the coefficient `b**2`, by which we must divide:")
        gum.solve(star.at(t=1), alpha, by=eq10).restate((1 - a**2 - 2 * a * b * c) * eta - c**2)

gum.text("Call the parameters admissible when both equations hold, whether or not `b = 0`:")
with gum.assuming(eq10.claim, eq11.claim, label="admissible") as admissible:
    unit = Eq(Var(h[t]), eta) & Eq(Var(x[t]), 1)
    with gum.lemma("unit_variance", forall(t, unit), title="converse", kind="proposition") as unit_variance:
        gum.text("By induction on `t`. At `t = 0` this is [[eq10]]. If it holds at `t`, then")
        with gum.induction(unit, on=t):
            (
                gum.calc(Var(h[t + 1]))
                .unfold(times=1)
                .eq(a**2 * eta + 2 * a * b * c * eta + c**2 + alpha, note="by the hypothesis")
                .eq(eta, by=admissible)
            )
            gum.calc(Var(x[t + 1])).unfold(times=1).eq(b**2 * eta + beta).eq(1, by=admissible)

gum.section("The covariance sequence")
with gum.lemma("eq13_A", given=tau >= 1, title="each lag multiplies the covariance by one factor") as decay:
    gum.text("The noises of `x[t + tau + 1]`, `h[t + tau + 1]` and `x[t + tau]` are all fresh for `x[t]`. So")
    gum.calc(Cov(x[t], x[t + tau + 1])).unfold(times=2)
    gum.calc(Cov(x[t], x[t + tau])).unfold(times=1)
    gum.ratio(Cov(x[t], x[t + tau + 1]), Cov(x[t], x[t + tau]), note="comparing the two").restate(a + b * c)

with gum.assuming(star):
    with gum.lemma("eq13_B", title="the first lag") as first_lag:
        gum.text("We avoid [[eq11]], so that `b = 0` is covered. Since `Var(x[t]) = b**2*Var(h[t]) + beta`,")
        gum.calc(Cov(x[t], x[t + 1])).unfold(times=3).eq(a * (Var(x[t]) - beta) + b * c * Var(x[t]))
        gum.solve(star.at(t=t), Cov(x[t], x[t + 1]), by=eq10, note="by [[star]] and [[eq10]]").restate(
            a * b**2 * eta + b * c
        )

    lags = Eq(Cov(x[t], x[t + tau]), gum.geometric(decay, first_lag, tau, start=1))
    with gum.lemma("eq12", forall((t, tau), implies(tau >= 1, lags)), tag="12", kind="proposition") as eq12:
        gum.text("By induction on `tau`. The case `tau = 1` is [[eq13_B]]. If it holds at `tau`, then")
        with gum.induction(lags, on=tau, start=1, by=first_lag):
            (
                gum.calc(Cov(x[t], x[t + tau + 1]))
                .eq(decay.answer * Cov(x[t], x[t + tau]), by=decay)
                .eq(decay.answer**tau * first_lag.answer, note="by the hypothesis")
            )

gum.text("So under [[star]] the covariances are `A**(tau - 1)*B`, where the parameters are mapped to")
phi = Eq(A, decay.answer) & Eq(B, first_lag.answer)
gum.display(phi, label="eq13", tag="13")
signs = (eta >= 0) & (alpha >= 0) & (beta >= 0)
reaches = all_of([signs, admissible.claim, phi])

gum.section("The inverse of the map")
gum.text("For given `b` and `eta`, the map [[eq13]] is linear in `a` and `c`.")
with gum.assuming(phi, note="[[eq13]]") as mapped:
    gum.solve(mapped, (a, c), label="generic_inverse", title="the generic branch")
gum.text("Its two divisors give the other branches, and the signs of the variances give the range of each.")
signed, general = (eta >= 0) & (eq10.answer >= 0), eq11.answer >= 0
gum.solve_cases(phi & signed & general, (a, c), "inverse", title="the GUM")

gum.text("""
    A nonzero `b` only sets the scale of the state. What matters is `s = b**2*eta`, the share of the variance of
    the observations that the state explains, and its range is an interval.
""")
with gum.assuming(reaches & Eq(s, b**2 * eta), note="[[admissible]], [[eq13]] and `s = b**2*eta`"):
    (
        gum.calc((1 - s) * b**2 * alpha, label="quadratic")
        .eq((1 - A**2) * s * (1 - s) - (B - A * s) ** 2, note="by (11) and [[eq13]]")
        .eq(-(s**2) + (1 - A**2 + 2 * A * B) * s - B**2)
    )
gum.text(
    "So for `s < 1` the sign of `alpha` is the sign of this quadratic. Name its middle coefficient and discriminant:"
)
with gum.assuming(Eq(m, 1 - A**2 + 2 * A * B) & Eq(Delta, m**2 - 4 * B**2), label="names"):
    (
        gum.calc(Delta, label="discriminant", title="the discriminant factors into the sides of a parallelogram")
        .eq((1 - A**2 + 2 * A * B) ** 2 - 4 * B**2, note="by [[names]]")
        .factor()
    )
    lowest, highest = (m - sqrt(Delta)) / 2, (m + sqrt(Delta)) / 2
    between = (lowest <= s) & (s <= highest)
    with gum.lemma("interval", Iff(-(s**2) + m * s - B**2 >= 0, (Delta >= 0) & between), title="the interval of `s`"):
        gum.calc(-(s**2) + m * s - B**2).eq(Delta / 4 - (s - m / 2) ** 2, note="completing the square")
    slanted = ((A - 1) / 2 <= B) & (B <= (A + 1) / 2)
    with gum.lemma("interval_fits", implies((abs(A) < 1) & slanted & Ne(B, A), (0 <= lowest) & (highest < 1))):
        gum.have((Delta >= 0) & (0 < m) & (m < 2), note="from the sides")
        gum.have(Eq(-1 + m - B**2, -((B - A) ** 2)), note="the quadratic at `s = 1`")
        gum.text("The quadratic is `-B**2` at 0 and negative at 1, and its peak `m/2` lies between.")

gum.text("The three submodels add equations, and are solved in the same way.")
hmm, dgum = Eq(c, 0), Eq(eq11.answer, 0)
rnn = dgum & Eq(c**2, eta)
gum.solve_cases(phi & signed & general & hmm, (a, c, eta), "inverse_hmm", title="the HMM")
gum.solve_cases(phi & signed & dgum, (a, c), "inverse_dgum", title="the deterministic GUM")
gum.text("In its first case the quadratic of [[quadratic]] vanishes, so `s` is an end of its interval.")
gum.solve_cases(phi & signed & rnn, (a, eta, c), "inverse_rnn", title="the RNN")

gum.section("The reachable sets")
gum.text("""
    A class of models reaches a point when some admissible parameters of that class are mapped to it. Each
    result of this section is an equivalence, so it gives both inclusions.
""")


def reachable(name: str, constraint: Formula) -> Named:
    return named(
        rf"(#1, #2) \in \mathcal{{S}}_{{\mathrm{{{name}}}}}", (A, B), exists((a, b, c, eta), phi & signed & constraint)
    )


by_gum, by_hmm = reachable("GUM", general), reachable("HMM", general & hmm)
by_rnn, by_dgum = reachable("RNN", rnn), reachable("DGUM", dgum)
gum.display(Iff(by_gum, by_gum.body))
in_S = Eq(B, 0) | (A >= -1) & (A <= 1) & slanted
set_gum = gum.region(by_gum, "set_gum", title="the map is onto S, a parallelogram and a line").restate(in_S)
set_dgum = gum.region(by_dgum, "set_dgum", title="deterministic transitions lose nothing").restate(in_S)
set_hmm = gum.region(by_hmm, "set_hmm", title="the HMM").restate(
    Eq(B, 0) | (abs(B) <= abs(A)) & (abs(A) <= 1) & (A * B >= 0)
)
set_rnn = gum.region(by_rnn, "set_rnn", title="the RNN")
gum.draw_sets(
    "figure2",
    {"GUM": set_gum, "HMM": set_hmm, "RNN": set_rnn},
    A,
    B,
    window=(-1.4, 1.4, -1.2, 1.2),
    caption="The paper's Figure 2, drawn from the derived sets. All three contain the whole line `B = 0`.",
)

gum.section("Comparing the sets", depth=2)
both = gum.region(by_hmm & by_rnn, "hmm_and_rnn", by=[set_hmm, set_rnn], title="both")
only_rnn = gum.region(by_rnn & ~by_hmm, "rnn_not_hmm", by=[set_hmm, set_rnn], title="the RNN alone")
only_hmm = gum.region(by_hmm & ~by_rnn, "hmm_not_rnn", by=[set_hmm, set_rnn], title="the HMM alone")
neither = gum.region(by_gum & ~by_hmm & ~by_rnn, "gum_only", by=[set_gum, set_hmm, set_rnn], title="the GUM alone")
gum.text("None of the four is empty.")
for part in (both, only_rnn, only_hmm, neither):
    gum.witness(part, f"{part.label}_witness")

gum.section("Areas", depth=2)
for name, points in {"GUM": set_gum, "DGUM": set_dgum, "HMM": set_hmm, "RNN": set_rnn}.items():
    (size,) = gum.reals(f"area_{name}")
    gum.notation[size.name] = rf"\mathrm{{area}}(\mathcal{{S}}_{{\mathrm{{{name}}}}})"
    gum.area(points, A, B, size, f"area_{name.lower()}")


gum.section("Theorem 1")
gum.text("""
    The theorem is about the symmetric Toeplitz matrix of size `T` whose first row is `1`, `B`, `A*B`, and so on up
    to `A**(T - 2)*B`. It is a covariance matrix when some random vector `y` has it:
""")
entries = forall(i, implies(i < T, Eq(Var(y[i]), 1))) & forall(
    (i, j), implies((j >= 1) & (i + j < T), Eq(Cov(y[i], y[i + j]), A ** (j - 1) * B))
)
has_R = named(r"\mathrm{Cov}(#1) = R_{#2}(#3, #4)", (y, T, A, B), entries)
is_covariance = named(r"R_{#1}(#2, #3) \succeq 0", (T, A, B), exists(y, has_R))
always = forall(T, is_covariance)

gum.display(Iff(has_R, entries), Iff(is_covariance, is_covariance.body))
gum.text("Take any such vector, not necessarily from a GUM:")
with gum.assuming(has_R, label="vector"):
    gum.text("""
        Necessity comes from the variances of three kinds of
        combination of its entries. The first is a running sum of the differences `y[n + 1] - A*y[n]`, plain for
        `sigma = 1` and alternating for `sigma = -1`:
    """)
    with gum.assuming(Eq(sigma**2, 1)):
        differences = gum.define(W, n, y[0], sigma * W[n] + y[n + 1] - A * y[n], label="differences")

        innovation = y[n + 1] - A * y[n]

        far = forall(j, implies(n + j + 2 < T, Eq(Cov(W[n], y[n + j + 2] - A * y[n + j + 1]), 0)))
        with gum.lemma("far", far, title="later differences are uncorrelated") as far_differences:
            gum.text("""
                By [[vector]], this difference is uncorrelated with each of `y[0]` to `y[n]`. That gives the case
                `n = 0`, and the step of an induction on `n`:
            """)
            with gum.induction(far, on=n):
                later = y[n + j + 3] - A * y[n + j + 2]
                (
                    gum.calc(Cov(W[n + 1], later))
                    .eq(sigma * Cov(W[n], later) + Cov(innovation, later), note="by [[differences]]")
                    .eq(0, note="by the hypothesis at `j + 1`")
                )

        near = implies(n + 1 < T, Eq(Cov(W[n], innovation), B - A))
        with gum.lemma("near", near, title="the next difference") as next_difference:
            gum.text("At `n = 0` this is read from [[vector]]. For the next `n`,")
            with gum.induction(near, on=n):
                later = y[n + 2] - A * y[n + 1]
                (
                    gum.calc(Cov(W[n + 1], later))
                    .eq(Cov(innovation, later), by=far_differences)
                    .eq(B - A - A * (A * B - A * B), note="by [[vector]]")
                    .eq(B - A)
                )

        slope = 1 + A**2 - 2 * A * B + 2 * sigma * (B - A)
        growth = implies(n < T, Eq(Var(W[n]), 1 + n * slope))
        with gum.lemma("growth", growth, title="the variance grows linearly") as linear_growth:
            gum.text("By induction on `n`, from `Var(W[0]) = 1`:")
            with gum.induction(growth, on=n):
                (
                    gum.calc(Var(W[n + 1]))
                    .eq(Var(W[n]) + Var(innovation) + 2 * sigma * Cov(W[n], innovation), note="by [[differences]]")
                    .eq(Var(W[n]) + slope, by=next_difference)
                    .eq(1 + (n + 1) * slope, note="by the hypothesis")
                )

    gum.text("When `A**2 = 1` one of those two sums says nothing, and the running sum of the entries takes its place:")
    with gum.assuming(Eq(A**2, 1)):
        sums = gum.define(V, n, y[0], A * V[n] + y[n + 1], label="sums")
        ahead = forall(j, implies(n + j + 1 < T, Eq(Cov(V[n], y[n + j + 1]), (n + 1) * A**j * B)))
        with gum.lemma("ahead", ahead) as sums_ahead:
            gum.text("By induction on `n`; the case `n = 0` is in [[vector]].")
            with gum.induction(ahead, on=n):
                (
                    gum.calc(Cov(V[n + 1], y[n + j + 2]))
                    .eq(A * Cov(V[n], y[n + j + 2]) + Cov(y[n + 1], y[n + j + 2]), note="by [[sums]]")
                    .eq((n + 1) * A ** (j + 2) * B + A**j * B, note="by the hypothesis")
                    .eq((n + 2) * A**j * B)
                )

        spread = implies(n < T, Eq(Var(V[n]), (n + 1) * (1 + n * A * B)))
        with gum.lemma("spread", spread) as quadratic_growth:
            gum.text("By induction on `n`, from `Var(V[0]) = 1`:")
            with gum.induction(spread, on=n):
                (
                    gum.calc(Var(V[n + 1]))
                    .eq(Var(V[n]) + 1 + 2 * A * Cov(V[n], y[n + 1]), note="by [[sums]]")
                    .eq(Var(V[n]) + 1 + 2 * (n + 1) * A * B, by=sums_ahead)
                    .eq((n + 2) * (1 + (n + 1) * A * B), note="by the hypothesis")
                )

    with gum.lemma("bounded", implies(n + 1 < T, (A**n * B) ** 2 <= 1), title="correlations are at most 1") as bounded:
        residual = y[n + 1] - A**n * B * y[0]
        gum.calc(0).le(Var(residual), by=gum.variance_nonnegative(residual)).eq(
            1 - (A**n * B) ** 2, note="by [[vector]]"
        )

bernoulli = (A**n) ** 2 >= 1 + n * (A**2 - 1)
with gum.lemma("bernoulli", bernoulli, title="Bernoulli's inequality") as powers_grow:
    gum.text("Both sides are 1 at `n = 0`, and if it holds at `n`, then")
    with gum.induction(bernoulli, on=n):
        (
            gum.calc((A ** (n + 1)) ** 2)
            .ge(A**2 * (1 + n * (A**2 - 1)), note="by the hypothesis")
            .eq(1 + (n + 1) * (A**2 - 1) + n * (A**2 - 1) ** 2)
            .ge(1 + (n + 1) * (A**2 - 1))
        )

with gum.lemma("necessity", implies(always, in_S), kind="proposition", title="necessity") as necessity:
    every_size = gum.have(always, note="the premise")
    with gum.assuming(
        Eq(sigma**2, 1), note="First, let `sigma**2 = 1`. A vector of size `n + 1` has `Var(W[n]) >= 0`, so"
    ):
        with gum.showing(forall(n, 1 + n * slope >= 0)) as lines:
            gum.obtain(every_size.at(T=n + 1))
            gum.obtain(differences)
            gum.use(linear_growth.at(T=n + 1), gum.variance_nonnegative(W[n]))
        slopes = gum.archimedean(lines)
    gum.text("The two values of `sigma` give")
    gum.have((1 - A) * (1 - A + 2 * B) >= 0, by=slopes.at(sigma=1), note="plain sums")
    gum.have((1 + A) * (1 + A - 2 * B) >= 0, by=slopes.at(sigma=-1), note="alternating sums")
    with gum.assuming(Eq(A**2, 1), note="Second, if `A**2 = 1`, then `Var(V[n]) >= 0` and [[spread]] give"):
        with gum.showing(forall(n, 1 + n * (A * B) >= 0)) as lines:
            gum.obtain(every_size.at(T=n + 1))
            gum.obtain(sums)
            gum.use(quadratic_growth.at(T=n + 1), gum.variance_nonnegative(V[n]))
        gum.archimedean(lines)
    gum.text("Third, [[bounded]] and [[bernoulli]] give")
    with gum.showing(forall(n, 1 - B**2 + n * (B**2 * (1 - A**2)) >= 0)) as lines:
        gum.obtain(every_size.at(T=n + 2))
        gum.use(bounded.at(T=n + 2), powers_grow)
    gum.archimedean(lines)
    gum.text("""
        So `B = 0` or `abs(A) <= 1`. If `abs(A) < 1`, the first two inequalities are the slanted sides of the
        parallelogram. If `abs(A) = 1`, one of them is a side, and `A*B >= 0` is the other.
    """)

with gum.assuming(reaches, note="[[admissible]] and [[eq13]]"):
    first_entries = gum.have(substitute(has_R, {y: x}), by=[unit_variance, eq12], label="first_entries", kind="lemma")

with gum.lemma("sufficiency", implies(in_S, always), kind="proposition", title="sufficiency") as sufficiency:
    gum.text("By [[set_gum]], admissible parameters reach the point. Draw the GUM that they define.")
    gum.obtain(by_gum, by=set_gum)
    gum.obtain(exists((alpha, beta), (alpha >= 0) & (beta >= 0) & admissible.claim))
    gum.obtain(model)
    gum.exhibit(is_covariance, {y: x}, by=first_entries, note="its observations are the vector, by [[first_entries]]")

gum.have(
    Iff(always, in_S), by=[necessity, sufficiency], label="theorem1", kind="theorem", title="the paper's Theorem 1"
)
gum.text("""
    No single size decides the question, but outside S the proof names one that fails, with its vector. If the slope
    in [[growth]] is negative for one `sigma`, take the coefficients of `W[n]` at the first `n` that makes its variance
    negative. Otherwise, if `abs(A) = 1`, take those of `V[n]` likewise; and if `abs(A) > 1`, the sum or difference of
    `y[0]` and `y[n + 1]` at the first `n` with `abs(A**n*B) > 1`.
""")


def refuting_vector(A_value: Fraction, B_value: Fraction) -> tuple[int, Expr]:
    """For a point outside S: a size T, and z_i as a formula in `i` with z' R_T z < 0.

    The vector holds the coefficients of the combination whose variance the lemmas above make negative.
    """

    def value(term: Expr, sign: int = 1) -> Fraction:
        return rational_value(substitute(term, {A: expr(A_value), B: expr(B_value), sigma: expr(sign)})) or Fraction(0)

    for sign in (1, -1):
        if (rate := value(slope, sign)) < 0:
            last = floor(-1 / rate) + 1
            return last + 1, expr(sign) ** (last - i) * (1 - sign * A_value + sign * A_value * 0 ** (last - i))
    if abs(A_value) == 1 and (rate := value(A * B)) < 0:
        last = floor(-1 / rate) + 1
        return last + 1, expr(A_value) ** (last - i)
    if abs(A_value) > 1 and B_value != 0:
        lag = 1 + next(power for power in count() if abs(A_value**power * B_value) > 1)
        return lag + 1, 0 ** (lag - i) - (1 if A_value ** (lag - 1) * B_value > 0 else -1) * 0**i
    raise InputError(f"({A_value}, {B_value}) is in S, so every R_T is a covariance matrix")


gum.section("The worked example, and long memory")
with gum.assuming(at(third, half, third, 1, 2 * third, 3 * quarter)):
    gum.have(
        admissible.claim & Eq(decay.answer, half) & Eq(first_lag.answer, quarter),
        note="By substitution. Since `c != 0` this GUM is not an HMM, although an HMM has the same law.",
        label="example",
        kind="example",
    )
with gum.assuming(at(half, 1, 0, half, 3 * half**3, half)):
    gum.have(
        admissible.claim & Eq(decay.answer, half) & Eq(first_lag.answer, quarter),
        note="By substitution. This is the point of [[example]] again, from an HMM.",
        label="not_injective",
        kind="example",
        title="the map is not injective",
    )
with gum.assuming(Eq(A, half) & Eq(B, quarter)):
    gum.have(by_hmm & ~by_rnn, by=[set_hmm, set_rnn], label="example_sets", kind="example", title="no RNN has this law")
with gum.assuming(admissible):
    deterministic = implies(Eq(abs(a + b * c), 1), Eq(alpha, 0) & Eq(beta * c**2, 0))
    with gum.lemma("long_memory", deterministic, kind="proposition", title="long memory needs a deterministic state"):
        gum.calc(alpha + beta * c**2).eq((1 - (a + b * c) ** 2) * eta, by=admissible).eq(0)
        gum.text("Neither term on the left is negative, so both are zero.")
with gum.assuming(at(1, 1, 0, half, 0, half)):
    gum.have(
        admissible.claim & Eq(a + b * c, 1) & (beta > 0),
        label="noisy_memory",
        kind="example",
        title="the observations may stay noisy",
    )

gum.section("Where the printed paper needs a condition or a correction")
gum.section("Constant marginals do lose generality", depth=2)
gum.text("""
    Rescaling gives [[star]] only to a model that is already stationary. In this one, no nonzero factors `l0`, `l1`
    and `l2` make the first two covariances at lag one equal, as [[eq12]] would have them.
""")
l0, l1, l2 = gum.reals("l0 l1 l2")
with gum.assuming(at(half, 1, 0, 0, 1, 1) & Ne(l0 * l1 * l2, 0)):
    uneven = Ne(Cov(l0 * x[0], l1 * x[1]), Cov(l1 * x[1], l2 * x[2]))
    with gum.lemma("not_stationary", uneven, kind="counterexample"):
        gum.have(Eq(Cov(x[0], x[1]), 0) & Eq(Cov(x[1], x[2]), half), note="from the model")

gum.section("Equation (11) needs `b != 0`", depth=2)
with gum.assuming(at(2, 0, 1, 1, 1, 1)):
    gum.have(
        star.claim & Eq(eq11.answer, -4) & Ne(alpha, eq11.answer),
        note="With `b = 0` the observations are the noise of (9) alone, whatever the state does.",
        label="eq11_fails",
        kind="counterexample",
    )

gum.section("Positive must be read as non-negative", depth=2)
gum.text("With strictly positive variances and `b != 0` the edges of the parallelogram are lost, and no RNN is left.")
positive = (eta > 0) & (eq11.answer > 0) & (eq10.answer > 0) & Ne(b, 0)
by_positive = reachable(">0", positive)
set_positive = gum.region(by_positive, "set_positive", title="strictly positive variances")
with gum.assuming(Eq(A, 0) & Eq(B, half)):
    gum.have(in_S & ~by_positive, by=set_positive, label="positive_misses", kind="counterexample")

gum.section("The sizes are off by one", depth=2)
gum.text("""
    The observations `x[0]` to `x[T]` are `T + 1` in number, so their mean is the zero vector of size `T + 1`, and
    their covariance is the matrix of that size. The size matters: already at `T = 1` the larger matrix bounds `B`,
    which the smaller one does not contain.
""")
with gum.assuming(reaches, note="[[admissible]] and [[eq13]]"):
    gum.have(substitute(has_R, {y: x, T: T + 1}), by=first_entries.at(T=T + 1), label="sizes")


def not_a_covariance(label: str, A_value: int, B_value: int, title: str) -> None:
    size, entry = refuting_vector(Fraction(A_value), Fraction(B_value))
    point = {A: expr(A_value), B: expr(B_value), T: expr(size)}
    weights = [rational_value(substitute(entry, {i: expr(k)})) for k in range(size)]
    parts = [y[k] if w == 1 else -y[k] if w == -1 else w * y[k] for k, w in enumerate(weights) if w]
    combination = gum.expr(sum(parts))
    with gum.lemma(label, ~substitute(is_covariance, point), kind="counterexample", title=title):
        with gum.assuming(substitute(is_covariance, point), note="A vector with this matrix would have") as vector:
            gum.obtain(vector)
            gum.have(Var(combination) < 0)
            gum.contradiction(by=gum.variance_nonnegative(combination), note="But no variance is negative.")


not_a_covariance("size_two", 0, 2, "a larger matrix can fail")

gum.section("The HMM's inequalities hold within S only", depth=2)
gum.text("The point `A = 2`, `B = 1` meets `abs(B) <= abs(A)` and `A*B >= 0`, yet no process has it.")
not_a_covariance("hmm_outside", 2, 1, "outside S")

gum.section("The RNN's cubic depends on how the RNN is started", depth=2)
gum.text("""
    [[set_rnn]] starts the RNN as a GUM, from a random state `h[0]` of variance `c**2`. The paper describes another
    start: the first observation is standard Gaussian, and the state before it is zero. Write `z[t]` and `u[t]` for
    the observations and states of this literal RNN.
""")
u, z = gum.processes("u z")
with gum.assuming(note="the literal start"):
    gum.model(
        Drawn(u[0], Normal(0, var=0)),
        Drawn(z[0], Normal(0, var=1)),
        Drawn(u[t + 1], Normal(a * u[t] + c * z[t], var=0)),
        Drawn(z[t + 1], Normal(b * u[t + 1], var=beta)),
    )
    needed = Eq(beta, 1 - b**2 * c**2) & Eq(a * b * c, 0)
    steady = Eq(Var(z[1]), 1) & Eq(Cov(z[0], z[1]), Cov(z[1], z[2]))
    with gum.lemma("literal_needs", implies(steady, needed), title="what stationarity needs"):
        gum.calc(Var(z[1])).unfold()
        gum.calc(Cov(z[0], z[1])).unfold()
        gum.calc(Cov(z[1], z[2])).eq(b * c * Var(z[1]) + a * b**2 * c**2, note="from the model")

    with gum.assuming(needed):
        kept = Eq(Var(z[t]), 1) & Eq(a * b * Var(u[t]), 0) & Eq(a * b * Cov(u[t], z[t]), 0)
        literal_lags = Eq(Cov(z[t], z[t + tau]), (a + b * c) ** (tau - 1) * b * c)
        stationary = Eq(Var(z[t]), 1) & implies(tau >= 1, literal_lags)
        with gum.lemma("literal_law", stationary, title="that is enough"):
            gum.text("Since `a*b*c = 0`, an induction on `t` gives `kept`.", kept=kept)
            with gum.induction(kept, on=t):
                gum.calc(Var(u[t + 1])).unfold(times=1)
            gum.text("So the first lag is `b*c`, and an induction on `tau` gives the others:")
            with gum.induction(literal_lags, on=tau, start=1):
                gum.calc(Cov(z[t], z[t + tau + 1])).eq((a + b * c) * Cov(z[t], z[t + tau]), note="as in [[eq13_A]]")

    with gum.assuming(Eq(a, 1) & Eq(b, 1) & Eq(c, -half) & Eq(beta, 3 * quarter)):
        gum.have(
            Eq(Var(z[1]), 1) & Eq(Var(z[2]), 1) & Eq(Cov(z[0], z[1]), -half) & Eq(Cov(z[1], z[2]), -quarter),
            note="From the model. These parameters lie on the cubic, at `A = 1/2` and `B = -1/4`.",
            label="literal_cubic",
            kind="counterexample",
            title="on the cubic the literal RNN is not stationary",
        )

gum.text("By [[literal_needs]] and [[literal_law]], the stationary laws of the literal RNN are these.")
literal = exists((a, b, c, beta), (beta >= 0) & needed & Eq(A, a + b * c) & Eq(B, b * c))
by_literal = named(r"(#1, #2) \in \mathcal{S}_{\mathrm{literal}}", (A, B), literal)
set_literal = gum.region(by_literal, "set_rnn_literal", title="the literal RNN")
gum.have(
    implies(by_literal, by_hmm),
    by=[set_literal, set_hmm],
    label="literal_within_hmm",
    title="with this start, every stationary RNN is an HMM",
)
gum.text("So the points of [[rnn_not_hmm]] need the random start, or that the first observation be discarded.")

gum.section("The HMM is larger than the RNN by area only", depth=2)
gum.text("The HMM has the greater area, by [[area_hmm]] and [[area_rnn]], but it does not contain the RNN.")
with gum.assuming(Eq(A, half) & Eq(B, -quarter)):
    gum.have(by_rnn & ~by_hmm, by=[set_rnn, set_hmm], label="no_inclusion", kind="counterexample")
