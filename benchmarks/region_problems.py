"""Elimination problems for benchmarks/regions.py: textbook ones, and ones from statistics, signals and control."""

PROBLEMS = {
    # Roots and signs of polynomials
    "cubic_three_roots": "exists(x, y, z, x < y < z and x^3 + p*x + q = 0 and y^3 + p*y + q = 0 and z^3 + p*z + q = 0)",
    "cubic_positive_root": "exists(x, x > 0 and x^3 + a*x^2 + b*x + c = 0)",
    "cubic_on_half_line": "forall(x, implies(x >= 0, x^3 + a*x^2 + b*x + c >= 0))",
    "quadratic_on_interval": "forall(x, implies(0 <= x <= 1, a*x^2 + b*x + c > 0))",
    "quartic_has_root": "exists(x, x^4 + p*x^2 + q*x + r = 0)",
    "quintic_two_roots": "exists(x, y, x < y and x^5 + p*x + q = 0 and y^5 + p*y + q = 0)",
    "sextic_positive": "forall(x, x^6 + a*x^2 + b*x + 1 > 0)",
    "common_root": "exists(x, x^2 + a*x + b = 0 and x^2 + c*x + d = 0)",
    "copositive": "forall(x, y, implies(x >= 0 and y >= 0, a*x^2 + 2*b*x*y + c*y^2 >= 0))",
    "motzkin": "forall(x, y, x^4*y^2 + x^2*y^4 + 1 >= k*x^2*y^2)",
    "schur": "forall(x, y, z, implies(x >= 0 and y >= 0 and z >= 0,"
    " x^3 + y^3 + z^3 + k*x*y*z >= x^2*(y + z) + y^2*(x + z) + z^2*(x + y)))",
    "cyclic3": "exists(a, b, a + b + c = 0 and a*b + b*c + c*a = 0 and a*b*c = 1)",
    "cyclic4": "exists(a, b, c, a + b + c + d = 0 and a*b + b*c + c*d + d*a = 0"
    " and a*b*c + b*c*d + c*d*a + d*a*b = 0 and a*b*c*d = 1)",
    # Geometry
    "line_meets_disc": "exists(x, y, x^2 + y^2 <= 1 and a*x + b*y = c)",
    "disc_in_disc": "forall(x, y, implies((x - a)^2 + (y - b)^2 <= r^2, x^2 + y^2 <= 1))",
    "midpoints": "exists(u, v, s, t, u^2 + v^2 = 1 and (s - 10)^2 + t^2 = 9 and 2*x = u + s and 2*y = v + t)",
    "edge_times_square": "exists(u, v, w, 0 <= u <= 2 and 2 <= v <= 4 and -1 <= w <= 1"
    " and x = u*v - w and y = u*w + v)",
    "collision": "exists(t, x, y, t > 0 and (x - t)^2 + 4*(y - 10)^2 <= 4 and 4*(x - a*t)^2 + (y - a*t)^2 <= 4)",
    "folium": "exists(t, x*(1 + t^3) = 3*t and y*(1 + t^3) = 3*t^2)",
    "cusp_catastrophe": "exists(u, v, x = u and y = v^3 + u*v and z = 3*v^2 + u)",
    "triangle": "exists(s, b, c, a > 0 and h > 0 and R > 0 and b > 0 and c > 0 and 2*R*h = b*c and 2*s = a + b + c"
    " and a^2*h^2 = 4*s*(s - a)*(s - b)*(s - c) and s > a and s > b and s > c)",
    "ball_and_cylinder": "exists(x, y, z, x^2 + y^2 + z^2 < 1 and x^2 + (y + z - k)^2 < 1)",
    "parabola_distance": "forall(x, (x - a)^2 + (x^2 - b)^2 >= 1)",
    "moment_curve_hull": "exists(s, t, w, 0 <= s <= 1 and 0 <= t <= 1 and 0 <= w <= 1"
    " and m1 = w*s + (1 - w)*t and m2 = w*s^2 + (1 - w)*t^2)",
    # Stability
    "hurwitz2": "forall(x, y, implies(x^2 - y^2 + a*x + b = 0 and 2*x*y + a*y = 0, x < 0))",
    "hurwitz3": "forall(x, y, implies(x^3 - 3*x*y^2 + a*(x^2 - y^2) + b*x + c = 0"
    " and 3*x^2*y - y^3 + 2*a*x*y + b*y = 0, x < 0))",
    "lyapunov": "exists(p, q, r, p > 0 and p*r > q^2 and 2*b*q = 1 and p = a*q + b*r and 2*a*r - 2*q = 1)",
    "stabilizable": "exists(k, (a + b*k)^2 < 1 and k^2 <= 1)",
    "momentum": "forall(l, implies(1 <= l <= 10, m^2 < 1 and (1 + m - s*l)^2 < (1 + m)^2))",
    "riccati": "exists(p, p > 0 and q >= 0 and (p - q)*(p + 1) = a^2*p and a^2 < (p + 1)^2)",
    "runge_kutta": "forall(y, implies(0 <= y <= h, (1 - y^2/2 + y^4/24)^2 + (y - y^3/6)^2 <= 1))",
    "robust_gain": "exists(k, forall(g, implies(1 <= g <= m, (a - g*k)^2 < 1)))",
    # Time series and statistics
    "ma2_spectrum": "forall(x, implies(-1 <= x <= 1, 1 + 2*r1*x + 2*r2*(2*x^2 - 1) >= 0))",
    "ma3_spectrum": "forall(x, implies(-1 <= x <= 1, 1 + 2*r1*x + 2*r3*(4*x^3 - 3*x) >= 0))",
    "ma3_full_spectrum": "forall(x, implies(-1 <= x <= 1, 1 + 2*r1*x + 2*r2*(2*x^2 - 1) + 2*r3*(4*x^3 - 3*x) >= 0))",
    "ma2_first_lag": "exists(s, t, r*(1 + s^2 + t^2) = s*(1 + t))",
    "ma3_first_lag": "exists(s, t, u, r*(1 + s^2 + t^2 + u^2) = s + s*t + t*u)",
    "ma2_invertible": "exists(s, t, t^2 < 1 and s^2 < (1 + t)^2"
    " and r1*(1 + s^2 + t^2) = s*(1 + t) and r2*(1 + s^2 + t^2) = t)",
    "ma1_plus_noise": "exists(t, v, v >= 0 and r*(1 + t^2 + v) = t)",
    "ar4_reflection": "exists(k1, k2, k3, k4, u1, u2, u3, k1^2 < 1 and k2^2 < 1 and k3^2 < 1 and k4^2 < 1"
    " and u3 = k3 and u2 = k2 - k3*k1*(1 - k2) and u1 = k1*(1 - k2) - k3*k2"
    " and p4 = k4 and p3 = u3 - k4*u1 and p2 = u2 - k4*u2 and p1 = u1 - k4*u3)",
    "ar2_plus_noise": "exists(p, q, w, u, v, p + q < 1 and q - p < 1 and q > -1 and 0 <= w <= 1"
    " and u = p + q*u and v = p*u + q and r1 = w*u and r2 = w*v)",
    "ar1_plus_ma1": "exists(p, m, w, p^2 < 1 and 4*m^2 <= 1 and 0 <= w <= 1 and r1 = w*p + (1 - w)*m and r2 = w*p^2)",
    "toeplitz3": "forall(x, y, z, x^2 + y^2 + z^2 + 2*r1*(x*y + y*z) + 2*r2*x*z >= 0)",
    "toeplitz4": "forall(x, y, z, w, x^2 + y^2 + z^2 + w^2"
    " + 2*r1*(x*y + y*z + z*w) + 2*r2*(x*z + y*w) + 2*r3*x*w >= 0)",
    "one_factor": "exists(a, b, c, a^2 <= 1 and b^2 <= 1 and c^2 <= 1 and x = a*b and y = a*c and z = b*c)",
    "mixture_moments": "exists(p, a, b, 0 < p < 1 and p*a + (1 - p)*b = 0 and p*a^2 + (1 - p)*b^2 = 1"
    " and s = p*a^3 + (1 - p)*b^3 and k = p*a^4 + (1 - p)*b^4)",
    "beta_moments": "exists(a, b, a > 0 and b > 0 and m*(a + b) = a and v*(a + b)^2*(a + b + 1) = a*b)",
    "markov_square": "exists(p, q, 0 <= p <= 1 and 0 <= q <= 1 and x = p*(2 - p - q) and y = q*(2 - p - q))",
    "frechet": "exists(a, b, c, d, a >= 0 and b >= 0 and c >= 0 and d >= 0 and a + b + c + d = 1"
    " and p = a + b and q = a + c and r = a)",
    "coin_mixture": "exists(p, q, w, 0 <= p <= 1 and 0 <= q <= 1 and 0 <= w <= 1 and m1 = w*p + (1 - w)*q"
    " and m2 = w*p^2 + (1 - w)*q^2 and m3 = w*p^3 + (1 - w)*q^3)",
    "garch_lag_one": "exists(a, b, a >= 0 and b >= 0 and 3*a^2 + 2*a*b + b^2 < 1 and d = a + b"
    " and r*(1 - 2*a*b - b^2) = a*(1 - a*b - b^2))",
    # Alternation, and linear problems in many variables
    "continuity": "forall(e, implies(e > 0, exists(d, d > 0 and forall(x, implies((x - a)^2 < d, (x^2 - b)^2 < e)))))",
    "saddle": "exists(x, forall(y, a*x^2 + x*y*b - y^2 <= c))",
    "bounded_below": "exists(m, forall(x, y, a*x^2 + b*x*y + y^2 + c*x >= m))",
    "onto": "forall(y, exists(x, a*x^3 + b*x^2 + c*x = y))",
    "transport": "exists(x1, x2, x3, y1, y2, y3, x1 >= 0 and x2 >= 0 and x3 >= 0 and y1 >= 0 and y2 >= 0 and y3 >= 0"
    " and x1 + x2 + x3 <= s1 and y1 + y2 + y3 <= s2 and x1 + y1 >= d1 and x2 + y2 >= d2 and x3 + y3 >= d3)",
    "linear_system": "exists(x, y, a*x + b*y = 1 and c*x + d*y = 0)",
    "cauchy_schwarz": "forall(a, b, c, x, y, z, (a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2))",
}


def _margin(n: int) -> str:
    """The weights with which some bias separates n labelled points."""
    points = [((-1) ** i, (-1) ** i * (3 + i * 7 % 5), i * 11 % 13 - 6) for i in range(n)]
    return f"exists(b, {' and '.join(f'({label})*(({x})*u + ({y})*v + b) >= 1' for label, x, y in points)})"


def _minimax_fit(n: int) -> str:
    """The slopes and errors at which a line passes near every observation."""
    return f"exists(b, {' and '.join(f'-e <= {i + i * i % 7} - {i}*a - b <= e' for i in range(n // 2))})"


def _ranging(n: int) -> str:
    """The abscissas and ranges at which a receiver can hear n beacons."""
    return f"exists(y, {' and '.join(f'(x - {i * 5 % 17})^2 + (y - {i * i % 11})^2 <= s' for i in range(n))})"


def _heavy_ball(n: int) -> str:
    """The steps at which some momentum contracts every mode of a quadratic loss."""
    modes = (f"(1 + m - {i + 1}*s)^2 <= 4*m" for i in range(n - 1))
    return f"exists(m, m <= q and {' and '.join(modes)})"


def _mixture(n: int) -> str:
    """The first two moments of a law on n - 1 points."""
    weights = [f"w{i}" for i in range(n - 1)]
    sums = [" + ".join(f"{i**power}*{w}" for i, w in enumerate(weights)) for power in range(3)]
    signs = " and ".join(f"{w} >= 0" for w in weights)
    return f"exists({', '.join(weights)}, {signs} and {sums[0]} = 1 and {sums[1]} = m1 and {sums[2]} = m2)"


def _reachable(n: int) -> str:
    """Where bounded inputs can take a leaky integrator in n/2 steps."""
    inputs = [f"u{i}" for i in range(n // 2)]
    state = " + ".join(f"(9/10)^{i}*{u}" for i, u in enumerate(inputs))
    return f"exists({', '.join(inputs)}, {' and '.join(f'-c <= {u} <= c' for u in inputs)} and x = {state})"


# Each takes about the number of inequalities that its problem is to have.
FAMILIES = (_margin, _minimax_fit, _ranging, _heavy_ball, _mixture, _reachable)
