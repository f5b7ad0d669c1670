"""Random claims: laws applied inside each other, then perhaps mutated. Some laws are only true under conditions.

P, Q and R stand for numbers, M and N for matrices, U and V for random variables, L and H for whole numbers, and
F@e@ and G@e@ for functions at e.
"""

import re
from random import Random

LAWS = {
    "rational": """(P + Q)**2 = P**2 + 2*P*Q + Q**2; P*(Q + R) = P*Q + P*R; (P - Q)*(P + Q) = P**2 - Q**2; P/P = 1
        P/Q + R = (P + Q*R)/Q; P*Q/Q = P; 1/(1/P) = P; (P**3 - 1)/(P - 1) = P**2 + P + 1; P - P = 0; 0/P = 0*Q
        (P/Q)**(-2) = Q**2/P**2; P**0 = 1; P/(Q/R) = P*R/Q; 0.5*P = P/2""",
    "roots": """sqrt(P**2) = abs(P); sqrt(P**2) = P; sqrt(P)**2 = P; sqrt(P*Q) = sqrt(P)*sqrt(Q); P/sqrt(P) = sqrt(P)
        sqrt(P/Q) = sqrt(abs(P))/sqrt(abs(Q)); abs(P*Q) = abs(P)*abs(Q); sign(P)*abs(P) = P; sign(P) = P/abs(P)
        (P**2)**(1/4) = sqrt(abs(P)); (P**3)**(1/3) = P; P**(1/2)*P**(1/3) = P**(5/6); sqrt(P**2*Q) = P*sqrt(Q)
        max(P, Q) + min(P, Q) = P + Q; max(P, Q) = (P + Q + abs(P - Q))/2; floor(P + L) = floor(P) + L
        ceil(-P) = -floor(P); sign(P)**2 = 1; floor(L/2) + ceil(L/2) = L; 1/(sqrt(P) + 1) = (sqrt(P) - 1)/(P - 1)""",
    "powers": """P**(L + H) = P**L*P**H; P**(L + 1) = P*P**L; (P*Q)**L = P**L*Q**L; (P**L)**H = P**(L*H); 0**L = 0
        P**(Q + R) = P**Q*P**R; (P**Q)**R = P**(Q*R); (P*Q)**R = P**R*Q**R; P**Q = exp(Q*log(P)); P**(-L) = 1/P**L
        (-1)**(2*L) = 1; (-P)**L = (-1)**L*P**L; (P**2)**(L/2) = abs(P)**L; (1/P)**L*P**L = 1; P**L/P = P**(L - 1)""",
    "logs": """exp(P + Q) = exp(P)*exp(Q); log(P*Q) = log(P) + log(Q); log(P**2) = 2*log(abs(P)); exp(log(P)) = P
        log(exp(P)) = P; log(P/Q) = log(abs(P)) - log(abs(Q)); log(P**Q) = Q*log(P); exp(P*log(Q**2)/2) = Q**P
        sqrt(exp(P)) = exp(P/2); 1/(1 + exp(-P)) = exp(P)/(1 + exp(P)); cosh(P)**2 - sinh(P)**2 = 1
        tanh(P) = sinh(P)/cosh(P); exp(log(P*Q)/2) = sqrt(P*Q); log(sqrt(P)) = log(P)/2""",
    "trigonometry": """sin(P)**2 + cos(P)**2 = 1; sin(P + Q) = sin(P)*cos(Q) + cos(P)*sin(Q); tan(P)*cos(P) = sin(P)
        cos(2*P) = 1 - 2*sin(P)**2; sin(P + pi*L) = (-1)**L*sin(P); sin(asin(P)) = P; asin(sin(P)) = P
        cos(asin(P)) = sqrt(1 - P**2); tan(atan(P)) = P; atan(-P) = -atan(P); acos(P) + asin(P) = pi/2
        sqrt(1 - cos(P)**2) = sin(P); cos(P - pi/2) = sin(P); 2*sin(P/2)*cos(P/2) = sin(P); sin(pi*P) = 0""",
    "special": """gamma(P + 1) = P*gamma(P); factorial(L) = L*factorial(L - 1); erf(-P) = -erf(P); binomial(L, L) = 1
        binomial(L, H) = binomial(L, L - H); binomial(P, 2) = P*(P - 1)/2; beta(P, Q)*gamma(P + Q) = gamma(P)*gamma(Q)
        binomial(L, H) = factorial(L)/(factorial(H)*factorial(L - H)); digamma(P + 1) = digamma(P) + 1/P
        binomial(L + 1, H + 1) = binomial(L, H) + binomial(L, H + 1); gamma(P - 1)*(P - 1) = gamma(P)""",
    "sums": """sum(F@i@ + P, i, L, H) = sum(F@j@, j, L, H) + (H - L + 1)*P; sum(i, i, 1, L) = L*(L + 1)/2
        sum(P*F@i@, i, L, H) = P*sum(F@i@, i, L, H); sum(F@i + 1@, i, L, H) = sum(F@i@, i, L + 1, H + 1)
        sum(F@i@, i, L, H + 1) = sum(F@i@, i, L, H) + F@H + 1@; sum(F@i@, i, L, H) = F@L@ + sum(F@i@, i, L + 1, H)
        sum(F@i + 1@ - F@i@, i, L, H) = F@H + 1@ - F@L@; sum(P**i, i, L, H) = (P**L - P**(H + 1))/(1 - P)
        sum(binomial(L, i)*P**i, i, 0, L) = (1 + P)**L; sum(i*binomial(L, i)*P**i, i, 0, L) = L*P*(1 + P)**(L - 1)
        sum(sum(F@i@*G@j@, j, 1, L), i, 1, H) = sum(F@i@, i, 1, H)*sum(G@i@, i, 1, L); product(P, i, 1, L) = P**L
        sum(sum(F@i + j@, j, 1, i), i, 1, L) = sum(sum(F@i + j@, i, j, L), j, 1, L); product(i, i, 1, L) = factorial(L)
        product(F@i@*G@i@, i, L, H) = product(F@i@, i, L, H)*product(G@i@, i, L, H)
        log(product(F@i@, i, 1, L)) = sum(log(F@i@), i, 1, L); product(F@i + 1@/F@i@, i, 1, L) = F@L + 1@/F@1@
        product(F@i@, i, L, H + 1) = product(F@i@, i, L, H)*F@H + 1@; u[L + H] = u[H + L]""",
    "series": """sum(P**i, i, L, inf) = P**L/(1 - P); sum(P**i/factorial(i), i, 0, inf) = exp(P)
        sum(i*P**i, i, 1, inf) = P/(1 - P)**2; sum(Q*P**(2*i), i, 0, inf) = Q/(1 - P**2)""",
    "derivatives": """derivative(F@t@*G@t@, t, P) = derivative(F@t@, t, P)*G@P@ + F@P@*derivative(G@t@, t, P)
        derivative(t**L, t, P) = L*P**(L - 1); derivative(abs(t), t, P) = sign(P); derivative(Q**t, t, P) = Q**P*log(Q)
        derivative(log(F@t@), t, P) = derivative(F@t@, t, P)/F@P@; derivative(t**Q, t, P) = Q*P**(Q - 1)
        derivative(F@Q*t@, t, P) = Q*derivative(F@t@, t, Q*P); limit(F@t@, t, P) = F@P@; limit(sin(P*t)/t, t, 0) = P
        limit((t**2 - P**2)/(t - P), t, P) = 2*P; limit((exp(P*t) - 1)/t, t, 0) = P""",
    "integrals": """integral(t**2, t, P, Q) = (Q**3 - P**3)/3; integral(1/t, t, P, Q) = log(Q/P)
        integral(exp(R*t), t, 0, P) = (exp(R*P) - 1)/R; integral(exp(-P*t), t, 0, inf) = 1/P
        integral(exp(-P*t**2), t, -inf, inf) = sqrt(pi/P); integral(t**L, t, 0, 1) = 1/(L + 1)
        integral(F@t@ + R, t, P, Q) = integral(F@t@, t, P, Q) + R*(Q - P); integral(abs(t), t, 0, P) = P**2/2""",
    "moments": """E(x*U + V) = x*E(U) + E(V); Var(U) = E(U**2) - E(U)**2; Cov(U, V) = Cov(V, U); E(U*V) = E(U)*E(V)
        Var(U + V) = Var(U) + 2*Cov(U, V) + Var(V); Var(x*U + y) = x**2*Var(U); E(E(U)*V) = E(U)*E(V)
        E(sum(i*U, i, 1, n)) = n*(n + 1)/2*E(U); Cov(U, x) = 0""",
    "traces": """trace(M*N) = trace(N*M); det(M*N) = det(M)*det(N); det(transpose(M)) = det(M); det(x*M) = x**2*det(M)
        trace(M + N) = trace(M) + trace(N); det(M**(-1)) = 1/det(M); trace(M*N*A) = trace(N*M*A)
        transpose(v)*M*v = trace(M*v*transpose(v)); transpose(v)*M*w = transpose(w)*transpose(M)*v
        transpose(v)*M*w = transpose(w)*M*v; trace(M**(-1)*N*M) = trace(N)
        sum(M[i, i], i, 1, 2) = trace(M); sum(M[1, i]*N[i, 2], i, 1, 2) = (M*N)[1, 2]; transpose(M)[1, 2] = M[2, 1]""",
    "matrices": """transpose(M*N) = transpose(N)*transpose(M); (M*N)**(-1) = N**(-1)*M**(-1); M*N = N*M
        M*(N + A) = M*N + M*A; M*M**(-1) = identity(2); (M + N)**2 = M**2 + 2*M*N + N**2; M**(n + 1) = M*M**n
        M**(-1) - N**(-1) = M**(-1)*(N - M)*N**(-1); transpose(M**(-1)) = transpose(M)**(-1); M**k*M**(-k) = M**0
        M*(identity(2) + N*M)**(-1) = (identity(2) + M*N)**(-1)*M; (x*M)**(-1) = M**(-1)/x""",
    "inequalities": """P**2 + Q**2 >= 2*P*Q; abs(P + Q) <= abs(P) + abs(Q); P + 1/P >= 2; sqrt(P*Q) <= (P + Q)/2
        P**2 > 0; P + Q**2 >= P; max(P, Q) >= P; floor(P) > P - 1; L**2 >= L; P/(1 + P**2) < 1; P**L >= 0; P*Q != P
        sqrt(P) <= P; P < P + 1; 1/P > 1/(P + 1); L*H >= 0; sign(P) <= 1""",
    "bounds": """exp(P) >= 1 + P; log(P) <= P - 1; exp(P) > 0; sin(P) <= 1; cos(P) >= 1 - P**2/2; abs(atan(P)) < pi/2
        exp(P + Q**2) >= exp(P); log(P**2 + 1) >= 0; gamma(P) > 0; sum(F@i@**2, i, L, H) >= 0; Var(U) >= 0; P**Q > 0
        Cov(U, V)**2 <= Var(U)*Var(V); E(U**2) >= E(U)**2; erf(P) < 1; sum(F@i@, i, 1, L) > 0
        sum(F@n@, n, k, H) >= 0; sum(F@i@, i, L, H) <= sum(G@i@, i, L, H); P/Q**2 + (1 - P)/(1 - Q)**2 > 0""",
}
LAWS = {
    kind: [re.split(r" (=|[<>!]=|[<>]) ", law.strip()) for law in re.split("[;\n]", text)]
    for kind, text in LAWS.items()
}
WEIGHTS = {"rational": 6, "roots": 4, "powers": 3, "logs": 3, "inequalities": 3, "series": 0.3, "integrals": 0.3}
PIECES = {
    "PQR": "x;x;y;y;z;x;y;2;-1;1/2;0;1;n;k;-x;x + 1;x - y;x*y;2*x;x**2;1/x;x/y;1 - x;abs(x);sqrt(x);exp(x);x**2 + 1",
    "LH": "n;n;k;m;n;m;0;1;2;3;-1;n + 1;n - 1;k + 1;2*n;-k;n + m",
    "MN": "A;A;B;B;transpose(A);A + B;A*B;2*A;B**(-1);A - identity(2);v*transpose(w)",
    "UV": "X;X;Y;Y;X + Y;2*X - 1;x*Y;X - E(X)",
    "FG": "@;@**2;@ + x;x*@;1/@;1/(@ + 1);x**@;2**@;abs(@);sqrt(@);exp(@);log(@);x/@;sqrt(x*@);@*(@ - 1);sin(@)",
}
CONTEXTS = "@ + z;x*@;-@;@**2;1/@;abs(@);sqrt(@);exp(@);@/y;@**n".split(";")  # noqa: SIM905
CONDITIONS = (  # noqa: SIM905
    "x > 0;x > 0;y > 0;x < 0;x >= 0;x <= 0;y < 0;x == 0;x != 0;x == y;x*y > 0;x > 1;x < y;x**2 < 1;x == 1;x + y == 1;"
    "y == 0;n >= 1;n == 0;n == 1;k >= 0;k < 0;k == -1;n <= m;x*y == 0;x**2 == 1;x == -y;y == x**2;x*y == 1;z > x"
).split(";")
MATRIX_CONDITIONS = ["A == transpose(A)", "A*B == B*A", "A*A == A", "B == transpose(A)", "A*B == 0", "A*v == w"]
MUTATIONS = [
    *[(" + ", " - "), (" - ", " + "), ("2", "3"), ("1", "0"), ("1", "2"), (" >= ", " > "), (" <= ", " < ")],
    *[("(x", "(y"), ("y)", "x)"), ("(n", "(m"), ("abs(", "("), ("sqrt(", "("), ("(-", "("), ("transpose(", "(")],
    *[("(A", "(B"), ("(X", "(Y"), ("sin(", "cos("), (" == ", " <= "), (" == ", " != "), (")*(", ")/(")],
]


def _rewritten(pick, kind, depth):
    """A law, where each number may itself be written in two ways."""
    left, op, right = pick.choice(LAWS[kind])
    sides, fills = [left, right], {}
    for letters, choices in PIECES.items():
        for letter in (letter for letter in letters if letter in left + right):
            if depth and letter in "PQR" and pick.random() < 0.25:
                inner = pick.choice(["rational", "rational", "roots", "powers", "logs", "trigonometry"])
                fills[letter] = _rewritten(pick, inner, depth - 1)[::2]
            else:
                extra = ["u[@]"] * 8 * (letter in "FG" and kind in ("sums", "bounds"))
                fills[letter] = [pick.choice(choices.split(";") + extra)] * 2
    for n in (0, 1):
        text = re.sub("([FG])@(.*?)@", lambda m: "(" + fills[m[1]][0].replace("@", f"({m[2]})") + ")", sides[n])
        sides[n] = re.sub("[PQRLHMNUV](?!ar)", lambda m, n=n: f"({fills[m[0]][n]})", text)
    return sides[0], op.replace("=", "==") if op == "=" else op, sides[1]


def problem(seed):
    """The kind, the claim and the assumptions."""
    pick = Random(seed)
    (kind,) = pick.choices(list(LAWS), [WEIGHTS.get(kind, 1) for kind in LAWS])
    left, op, right = _rewritten(pick, kind, depth=kind not in ("series", "integrals", "derivatives"))
    of_matrices = kind in ("matrices", "traces")
    if op == "==" and kind not in ("matrices", "series", "integrals", "derivatives") and pick.random() < 0.2:
        context = pick.choice(CONTEXTS)
        left, right = (context.replace("@", f"({side})") for side in (left, right))
    claim = f"{left} {op} {right}"
    if pick.random() < 0.35:
        changes = [(m.start(), old, new) for old, new in MUTATIONS for m in re.finditer(re.escape(old), claim)]
        if of_matrices:  # the sizes must still fit
            changes = [change for change in changes if change[1] in (" + ", " - ", "(A")]
        if changes:
            start, old, new = pick.choice(changes)
            claim = claim[:start] + new + claim[start + len(old) :]
    conditions = pick.sample(MATRIX_CONDITIONS if of_matrices else CONDITIONS, pick.choice([0, 0, 1, 1, 2]))
    if pick.random() < 0.12 and kind not in ("series", "integrals", "derivatives"):  # no side condition excuses these
        claim = pick.choice(["not ({})", "implies(z == z, {})", "{} or z > 1"]).format(claim)
    return kind, claim, conditions
