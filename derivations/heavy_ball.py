"""The step sizes for which heavy-ball momentum is stable on a quadratic."""

from symgum import Derivation, Eq, Iff, det, forall, identity, implies, matrix, named

d = Derivation("When heavy-ball momentum is stable")
alpha, beta, lam, mu, L = d.reals("alpha beta lam mu L", tex={"lam": r"\lambda"})
z, p, q = d.reals("z p q")

d.text("""
    Along a direction of curvature `lam`, heavy-ball momentum with step size `alpha` and momentum `beta` multiplies
    the last two errors by one matrix. It is stable when the eigenvalues of that matrix are inside the unit circle.
""")
step = matrix([[1 + beta - alpha * lam, -beta], [1, 0]])
middle = 1 + beta - alpha * lam
d.calc(det(z * identity(2) - step), label="characteristic").eq(z**2 - middle * z + beta)

d.text("A complex number with real part `p` and imaginary part `q` is a root when both parts of the polynomial vanish.")
is_root = Eq(p**2 - q**2 - middle * p + beta, 0) & Eq(2 * p * q - middle * q, 0)
inside = named(r"\mathrm{stable}(#1, #2, #3)", (alpha, beta, lam), forall((p, q), implies(is_root, p**2 + q**2 < 1)))
d.display(Iff(inside, inside.body))
stable = d.region(inside, "one_direction", title="one direction")
stable.restate((abs(beta) < 1) & (alpha * lam > 0) & (alpha * lam < 2 * (1 + beta)))

d.text("On a strongly convex quadratic every curvature from `mu` to `L` may occur.")
convex = (mu > 0) & (mu <= L)
everywhere = forall(lam, implies((lam >= mu) & (lam <= L), inside))
steps = d.region(convex & everywhere, "step_sizes", by=stable, kind="theorem", title="the stable step sizes")
steps.restate(convex & (abs(beta) < 1) & (alpha > 0) & (alpha < 2 * (1 + beta) / L))

d.draw_sets("stable_set", {"stable": stable.at(lam=1)}, alpha, beta, (-0.5, 4.5, -1.5, 1.5), "The set for `L = 1`.")
