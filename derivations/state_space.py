"""The GUM with a vector state: its covariances, the positive-real matrix, and its place among hidden Markov models."""

from fractions import Fraction

from symgum import Cov, Derivation, Eq, Iff, all_of, det, exists, identity, matrix, named, trace

d = Derivation("The GUM beyond one dimension")
a, F, P, alpha, Sigma = d.matrices("a F P alpha Sigma", "n", "n")
(H,) = d.matrices("H", "m", "n")
c, N, K = d.matrices("c N K", "n", "m")
beta, r0, B = d.matrices("beta r_0 B", "m", "m")
h, u = d.matrices("h u", "n", 1, random=True)
x, v = d.matrices("x v", "m", 1, random=True)
t, k = d.naturals("t k")
half = Fraction(1, 2)

d.section("The model")
d.text("""
    The state `h[t]` has `n` entries and the observation `x[t]` has `m`. Unless a result says otherwise, it is proved
    for every `n` and `m`, with symbols that do not commute. The generative unified model (GUM) is
""")
observation = Eq(x[t], H * h[t] + v[t])
transition = Eq(h[t + 1], a * h[t] + c * x[t] + u[t])
d.display(observation, transition, label="model")
d.text("""
    The hidden Markov model (HMM) is the case `c = 0`, and the deterministic GUM is the case `alpha = 0`, where `alpha`
    is the variance of `u[t]`. We write `F = a + c*H` for the closed loop. Variances are symmetric:
""")
d.assume(Eq(P.T, P), Eq(beta.T, beta))

d.section("The covariances")
d.text("Let the processes follow [[model]] at every time, with fresh noises, and let `P` be the variance of `h[t]`:")
variances = Eq(Cov(u[t], u[t]), alpha) & Eq(Cov(v[t], v[t]), beta) & Eq(Cov(h[t], h[t]), P)
fresh_now = Eq(Cov(u[t], h[t]), 0) & Eq(Cov(v[t], h[t]), 0) & Eq(Cov(u[t], v[t]), 0)
fresh_later = Eq(Cov(u[t + k + 1], x[t]), 0) & Eq(Cov(v[t + k + 1], x[t]), 0)
with d.assuming():
    dynamics = d.assume(observation, transition, forall=t)
    noises = d.assume(Eq(F, a + c * H), Eq(N, F * P * H.T + c * beta), variances, fresh_now, label="noises")
    later = d.assume(fresh_later, forall=k, label="later")
    now = dynamics.at(t=t)
    driven = F * h[t] + c * v[t] + u[t]

    with d.lemma("lyapunov", title="the next variance", kind="proposition"):
        (
            d.calc(Cov(h[t + 1], h[t + 1]))
            .eq(Cov(driven, driven), by=now, note="by [[model]]")
            .eq(F * P * F.T + c * beta * c.T + alpha, by=now, note="by [[noises]]")
        )
    d.text("The model is stationary when this is `P` again, which is a Lyapunov equation.")
    seen = H * h[t] + v[t]
    with d.lemma("variance", title="the variance", kind="proposition"):
        d.calc(Cov(x[t], x[t])).eq(Cov(seen, seen), by=now, note="by [[model]]").eq(
            H * P * H.T + beta, by=now, note="by [[noises]]"
        )
    d.text("All later lags pass through `N`.")
    ahead = Eq(Cov(h[t + k + 1], x[t]), F**k * N)
    with d.lemma("ahead", ahead) as state_lags:
        d.text("By induction on `k`. At `k = 0`,")
        (
            d.calc(Cov(h[t + 1], x[t]))
            .eq(Cov(driven, seen), by=now, note="by [[model]]")
            .eq(N, by=now, note="by [[noises]]")
        )
        d.text("If it holds at `k`, then")
        s = t + k + 1
        with d.induction(ahead, on=k):
            (
                d.calc(Cov(h[s + 1], x[t]))
                .eq(Cov(F * h[s] + c * v[s] + u[s], x[t]), by=dynamics.at(t=s), note="by [[model]]")
                .eq(F * Cov(h[s], x[t]), by=later.at(k=k))
                .eq(F ** (k + 1) * N, note="by the hypothesis")
            )
    with d.lemma("shifted_lags") as shifted_lags:
        (
            d.calc(Cov(x[s], x[t]))
            .eq(Cov(H * h[s] + v[s], x[t]), by=dynamics.at(t=s), note="by [[model]]")
            .eq(H * Cov(h[s], x[t]), by=later.at(k=k))
            .eq(H * F**k * N, by=state_lags)
        )
    lag = Eq(Cov(x[t + k], x[t]), H * F ** (k - 1) * N)
    with d.theorem("lags", lag, given=k >= 1, title="the covariance at lag `k`"):
        d.have(lag, shifted_lags.at(k=k - 1))

d.section("Two states", depth=2)
d.text("""
    This part holds for `n = 2` and `m = 1` only. Write the entries of `F`, `H` and `N` out. Replacing `N` by `F**k*N`
    gives each result at every later lag.
""")
f11, f12, f21, f22, h1, h2, n1, n2 = d.reals("f_11 f_12 f_21 f_22 H_1 H_2 N_1 N_2")
r1, r2, r3, r4, r5 = five_lags = d.reals("r_1 r_2 r_3 r_4 r_5")
F2, H2, N2 = matrix([[f11, f12], [f21, f22]]), matrix([[h1, h2]]), matrix([[n1], [n2]])
written_out = [Eq(lag, H2 * F2**power * N2) for power, lag in enumerate(five_lags)]
with d.assuming(*written_out, label="two_states"):
    d.have(Eq(r3, trace(F2) * r2 - det(F2) * r1), note="by expanding", label="recurrence", title="the recurrence")
    hankel = matrix([[r1, r2, r3], [r2, r3, r4], [r3, r4, r5]])
    d.have(Eq(det(hankel), 0), note="by expanding", label="hankel", title="the Hankel rank is at most 2")

d.section("The positive-real matrix")
d.text("""
    The law of the observations fixes only `F`, `H`, `N` and their variance `r_0`. For these, each GUM is one choice of
    `P`. Collect [[lyapunov]], [[variance]] and the definition of `N`:
""")
realises = all_of(
    [Eq(alpha, P - F * P * F.T - c * beta * c.T), Eq(r0, H * P * H.T + beta), Eq(N, F * P * H.T + c * beta)]
)
corner, edge, spare = P - F * P * F.T, N - F * P * H.T, r0 - H * P * H.T
with d.assuming(realises, label="realises") as realisation:
    mixing = matrix([[identity("n"), c], [0, identity("m")]])
    blocks = matrix([[alpha + c * beta * c.T, c * beta], [beta * c.T, beta]])
    d.have(
        Eq(matrix([[corner, edge], [edge.T, spare]]), blocks), realisation, label="positive_real", title="the matrix"
    )
    d.have(Eq(blocks, mixing * matrix([[alpha, 0], [0, beta]]) * mixing.T), note="by multiplying out", label="factored")
    d.text(
        "It is congruent to a diagonal of variances, and so positive semidefinite. The submodels sit in it as follows."
    )
    with d.assuming(Eq(c, 0)):
        d.have(Eq(N, F * P * H.T), realisation, label="hmm", title="an HMM makes it block diagonal")
    schur = (
        d.calc(corner - edge * spare**-1 * edge.T, label="schur", title="its Schur complement")
        .eq(alpha + c * beta * c.T - c * beta * beta**-1 * beta * c.T, by=realisation)
        .eq(alpha)
    )
    with d.assuming(Eq(alpha, 0)):
        riccati = Eq(P, F * P * F.T + edge * spare**-1 * edge.T)
        d.have(riccati, schur, label="deterministic", title="a deterministic GUM solves a Riccati equation")

d.text(
    "Conversely, let `P` make the matrix positive semidefinite with an invertible last block, and read a GUM off it:"
)
read_off = Eq(beta, spare) & Eq(c, edge * beta**-1) & Eq(alpha, corner - c * beta * c.T)
with d.assuming(read_off, label="read_off") as converse:
    d.have(realises, converse, label="converse", title="each such matrix is a GUM")
d.text("""
    That every valid covariance of the form in [[lags]], with `F` stable, has such a `P` is the positive real lemma of
    Kalman, Yakubovich and Popov. It is cited and not proved here, and no result of this appendix rests on it.
""")

d.section("The Kalman predictor is a deterministic GUM")
d.text("Let `Sigma` solve the Riccati equation of the filter, with the gain `K` and the innovation variance `B`:")
filters = [
    Eq(B, H * Sigma * H.T + beta),
    Eq(K * B, F * Sigma * H.T + c * beta),
    Eq(K * B * K.T, F * Sigma * F.T + c * beta * c.T + alpha - Sigma),
]
with d.assuming(realisation):
    steady = d.assume(*filters, label="filter")
    rest = P - Sigma
    d.have(
        Eq(rest, F * rest * F.T + K * B * K.T) & Eq(r0, H * rest * H.T + B) & Eq(N, F * rest * H.T + K * B),
        note="by subtracting [[filter]] from [[realises]]",
        label="predictor",
        title="the same law",
    )
d.text("""
    These are the equations [[realises]] of the GUM with the state variance `P - Sigma`, the transition `F - K*H`, the
    feedback `K`, the observation variance `B` and no state noise. By [[lags]] it has the same covariances.
""")

d.section("One more dimension removes the feedback")
d.text(
    "Take the state and the observation together as the state of a model that has no feedback and no observation noise."
)
with d.assuming(observation, transition, Eq(x[t + 1], H * h[t + 1] + v[t + 1]), note="[[model]]"):
    pair = matrix([[h[t]], [x[t]]])
    d.have(
        Eq(
            matrix([[h[t + 1]], [x[t + 1]]]),
            matrix([[a, c], [H * a, H * c]]) * pair + matrix([[u[t]], [H * u[t] + v[t + 1]]]),
        ),
        note="by substituting the transition in the next observation",
        label="larger_hmm",
        title="a GUM is an HMM with `n + m` states",
        kind="theorem",
    )
d.text("""
    The last term is fresh at time `t + 1`. So for a scalar observation, a GUM of dimension `n` is an HMM of dimension
    `n + 1`. The extra dimension is needed. Take `n = 1` and `r_0 = 1`, and let `p` be the share of the variance that
    the state explains. By [[lags]] and [[hmm]], a scalar HMM with the pole `f` has `r_1 = f*p` and `r_2 = f*r_1`.
""")
f, p = d.reals("f p")
bounded = (f >= -1) & (f <= 1) & (p >= 0) & (p <= 1) & Eq(r2, f * r1)
by_hmm = named(r"(#1, #2) \in \mathcal{S}_{\mathrm{HMM}}", (r1, r2), exists((f, p), bounded & Eq(r1, f * p)))
by_gum = named(
    r"(#1, #2) \in \mathcal{S}_{\mathrm{GUM}}",
    (r1, r2),
    exists((f, p), bounded & ((r1 - f * p) ** 2 <= (1 - f**2) * p * (1 - p))),
)
d.text("A scalar GUM needs only that the determinant of [[positive_real]] is not negative:")
d.display(Iff(by_hmm, by_hmm.body), Iff(by_gum, by_gum.body))
scalar_hmm = d.region(by_hmm, "scalar_hmm", title="the scalar HMM")
scalar_gum = d.region(by_gum, "scalar_gum", title="the scalar GUM")
with d.assuming(Eq(r1, half), Eq(r2, 0)):
    d.have(
        by_gum & ~by_hmm,
        [scalar_hmm, scalar_gum],
        label="gap",
        title="a point that no scalar HMM reaches",
        kind="example",
    )

d.text("An HMM with two states reaches it. Its state holds the last two values of a white noise of variance 1/2:")
shift, both = matrix([[0, 1], [0, 0]]), matrix([[1, 1]])
stationary, entering = matrix([[half, 0], [0, half]]), matrix([[0, 0], [0, half]])
d.have(
    all_of(
        [
            Eq(stationary, shift * stationary * shift.T + entering),
            Eq(both * stationary * both.T, 1),
            Eq(both * shift * stationary * both.T, half),
            Eq(shift**2, 0),
        ]
    ),
    note="These are [[lyapunov]], [[variance]] and [[lags]] with `c = 0` and `beta = 0`. Every lag from 2 on is 0.",
    label="two_state_hmm",
    title="an HMM with two states, for `n = 2`",
    kind="example",
)
d.draw_sets(
    "gap_figure",
    {"scalar GUM": scalar_gum, "scalar HMM": scalar_hmm},
    r1,
    r2,
    window=(-1.1, 1.1, -0.3, 1.1),
    caption="The first two autocorrelations of the scalar models, and the point of [[gap]].",
    marks={"gap": (half, 0)},
)
