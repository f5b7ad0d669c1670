"""The KL divergence of two Gaussians, and the evidence lower bound of a Gaussian latent variable model."""

from symgum import Derivation, Derivative, E, Eq, Expr, Var, log, pi

d = Derivation("The KL divergence of two Gaussians, and the ELBO")
m, v, mu, w, r, x = d.reals("m v mu w r x")
(Z,) = d.random("Z")


def log_density(deviation: Expr, variance: Expr) -> Expr:
    return -log(2 * pi * variance) / 2 - deviation**2 / (2 * variance)


def divergence(mean: Expr, variance: Expr) -> Expr:
    """From q to the Gaussian with this mean and variance."""
    return (log(variance) - log(v) - 1) / 2 + (v + (m - mean) ** 2) / (2 * variance)


d.section("The divergence")
d.text("Let q be Gaussian with mean `m` and variance `v`, and p with mean `mu` and variance `w`. Draw `Z` from q:")
moments = d.assume(Eq(E(Z), m), Eq(Var(Z), v), v > 0, w > 0, label="q")

spread = d.calc(E((Z - mu) ** 2), label="spread").eq(Var(Z) + (E(Z) - mu) ** 2).eq(v + (m - mu) ** 2, by=moments)
kl = (
    d.calc(E(log_density(Z - m, v) - log_density(Z - mu, w)), label="kl", title="the divergence from q to p")
    .eq((log(w) - log(v)) / 2 + E((Z - mu) ** 2) / (2 * w) - E((Z - m) ** 2) / (2 * v), note="by linearity")
    .eq(divergence(mu, w), by=spread)
)
nonnegative = (
    d.calc(divergence(mu, w), label="nonnegative")
    .eq((v / w - 1 - log(v / w)) / 2 + (m - mu) ** 2 / (2 * w))
    .ge(0, note="since `log(v/w) <= v/w - 1`")
)

d.section("The evidence lower bound")
d.text("A standard Gaussian latent variable is observed as `x`, with Gaussian noise of variance `r`:")
d.assume(r > 0)
log_prior = -log(2 * pi) / 2 - Z**2 / 2
elbo = (
    d.calc(E(log_density(x - Z, r) + log_prior - log_density(Z - m, v)), label="elbo", title="the ELBO")
    .eq(E(log_density(x - Z, r)) - (v + m**2 - 1 - log(v)) / 2, note="as in [[kl]]")
    .eq(-log(2 * pi * r) / 2 - (v + (x - m) ** 2) / (2 * r) - (v + m**2 - 1 - log(v)) / 2, note="as in [[spread]]")
)

d.text("The log evidence exceeds it by the divergence from q to the posterior.")
posterior = {"mu": x / (1 + r), "w": r / (1 + r)}
(
    d.calc(log_density(x, 1 + r) - elbo.answer, label="gap")
    .eq(divergence(*posterior.values()))
    .ge(0, by=nonnegative.at(**posterior))
)

d.text("Where both derivatives of the ELBO vanish, q is the posterior and the bound is tight.")
in_mean = d.calc(Derivative(elbo.answer, m), label="slope_m").differentiate()
in_variance = d.calc(Derivative(elbo.answer, v), label="slope_v").differentiate()
with d.assuming(Eq(in_mean.answer, 0), Eq(in_variance.answer, 0)) as stationary:
    d.solve(stationary, (m, v), label="optimum")
