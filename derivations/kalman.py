"""The Kalman measurement update and its Joseph form, for matrices of every size."""

from symgum import Derivation, Eq, identity

d = Derivation("The Kalman update and its Joseph form")
(P,) = d.matrices("P", "n", "n")
(H,) = d.matrices("H", "m", "n")
R, S = d.matrices("R S", "m", "m")
K, G = d.matrices("K G", "n", "m")
kept = identity("n") - K * H

d.text(
    """
    A state has error covariance `P` and is measured through `H`, with independent noise of covariance `R`. An update
    with any gain `K` multiplies the error by `kept` and adds `K` times the noise, so the new covariance is the
    Joseph form `joseph`. The innovation has covariance `S`:
""",
    kept=kept,
    joseph=(joseph := kept * P * kept.T + K * R * K.T),
)
symmetric = d.assume(Eq(P.T, P), Eq(R.T, R))
innovation = d.assume(Eq(S, H * P * H.T + R))

any_gain = (
    d.calc(joseph, label="any_gain", title="any gain")
    .expand()
    .eq(P - K * H * P - P * H.T * K.T + K * S * K.T, by=innovation)
)

d.text("Now name the Kalman gain, which exists when `S` is invertible:")
with d.assuming(Eq(G, P * H.T * S**-1), label="gain") as gain:
    (
        d.calc(joseph, label="square", title="completing the square")
        .substitute(any_gain)
        .eq(P - G * S * G.T + (K - G) * S * (K - G).T, by=gain)
    )
    d.text("The last term is a covariance and the only one with `K`, so `K = G` is the best gain.")
    with d.assuming(Eq(K, G)):
        (
            d.calc(joseph, label="short_form", title="the short form")
            .substitute(any_gain)
            .eq(P - K * H * P - P * H.T * K.T + P * H.T * K.T, note="since `K*S = P*transpose(H)`")
            .eq(kept * P)
        )
