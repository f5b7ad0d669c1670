"""Random claims: laws applied inside each other, then perhaps mutated. Some laws are only true under conditions.

P, Q and R stand for numbers, M and N for matrices, U and V for random variables, L and H for whole numbers, and
F@e@ and G@e@ for functions at e. Where sizes are symbolic, U and V stand for vectors, and T(M) is a transpose.
"""

import re
from random import Random
from typing import NamedTuple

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
    "values": """f(P + Q) = f(Q + P); f(P + Q) = f(P) + f(Q); F@P@ = F@P@; f(g(P)) = g(f(P)); h(P, Q) = h(Q, P)
        h(P, Q)*F@R@ = F@R@*h(P, Q); f(-P) = f(P); F@P@/F@P@ = 1; sqrt(F@P@**2) = F@P@; f(P) = P**2; F@P@ > 0
        f(P)**2 >= 0; f(P) >= f(0); log(F@P@*G@Q@) = log(F@P@) + log(G@Q@); f(x) = f(y); f(0*P) = 0
        sum(F@i + 1@ - F@i@, i, L, H) = F@H + 1@ - F@L@; sum(F@i@, i, 1, L) >= 0; f(abs(P)) = f(sqrt(P**2))""",
    "slopes": """derivative(F@t@*G@t@, t, P) = derivative(F@t@, t, P)*G@P@ + F@P@*derivative(G@t@, t, P)
        derivative(f(G@t@), t, P) = derivative(f(t), t, G@P@)*derivative(G@t@, t, P); limit(F@t@, t, P) = F@P@
        derivative(F@Q*t@, t, P) = Q*derivative(F@t@, t, Q*P); derivative(F@t@, t, P) = 0
        derivative(1/F@t@, t, P) = -derivative(F@t@, t, P)/F@P@**2; derivative(f(t), t, P) = 2*P
        derivative(h(t, t), t, P) = derivative(h(t, P), t, P) + derivative(h(P, t), t, P)
        derivative(derivative(h(s, t), s, P), t, Q) = derivative(derivative(h(s, t), t, Q), s, P)
        derivative(h(t, Q), t, P) = derivative(h(Q, t), t, P); derivative(F@t@**2, t, P) >= 0
        derivative(abs(F@t@), t, P) = sign(F@P@)*derivative(F@t@, t, P)
        derivative(sum(F@i*t@, i, 1, L), t, P) = sum(i*derivative(F@t@, t, i*P), i, 1, L)
        limit((f(P + t) - f(P))/t, t, 0) = derivative(f(t), t, P)""",
    "areas": """integral(F@t@ + G@t@, t, P, Q) = integral(F@t@, t, P, Q) + integral(G@t@, t, P, Q)
        integral(F@t@, t, P, Q) = -integral(F@t@, t, Q, P); integral(derivative(f(s), s, t), t, P, Q) = f(Q) - f(P)
        integral(f(t)*g(t), t, 0, 1) = integral(f(t), t, 0, 1)*integral(g(t), t, 0, 1)""",
    "by a vector": """derivative(T(b)*M*a, a, U) = T(M)*b; derivative(T(a)*M*a, a, U) = (M + T(M))*U
        derivative(T(a)*M*a, a, a) = 2*M*a; derivative(T(b - M*a)*(b - M*a), a, a) = -2*T(M)*(b - M*a)
        derivative(P*Q, a, a) = P*derivative(Q, a, a) + Q*derivative(P, a, a); derivative(T(U)*a, a, a) = U
        derivative(P + Q, a, U) = derivative(P, a, U) + derivative(Q, a, U); derivative(P, a, a) = 0
        derivative(log(P), a, a) = derivative(P, a, a)/P; derivative(sqrt(T(a)*a), a, a) = a/sqrt(T(a)*a)
        derivative(abs(P), a, a) = sign(P)*derivative(P, a, a); T(V)*derivative(T(a)*a, a, U) = 2*T(U)*V
        derivative(sum(T(b[i])*M*a, i, 1, L), a, a) = T(M)*sum(b[i], i, 1, L)""",
    "by a matrix": """derivative(trace(M*C*N), C, C) = T(N*M); derivative(trace(M*T(C)), C, N) = M
        derivative(T(U)*C*V, C, C) = U*T(V); derivative(trace(C*M*T(C)), C, N) = N*(M + T(M))
        derivative(trace(C*C), C, M) = 2*T(M); derivative(trace(C), C, M) = identity(p)
        derivative(trace(M*S*J*W), S, S) = T(J*W*M); derivative(trace(T(S)*M*S), S, S) = (M + T(M))*S
        derivative(P*trace(C), C, C) = trace(C)*derivative(P, C, C) + P*identity(p)
        derivative(log(det(C)), C, C) = T(C)**(-1); derivative(trace(C*M), C, C) = M""",
    "square": """T(M*N) = T(N)*T(M); (M*N)**(-1) = N**(-1)*M**(-1); M*N = N*M; M*(N + C) = M*N + M*C; T(M) = M
        M*M**(-1) = identity(p); (M + N)**2 = M**2 + M*N + N*M + N**2; M**(L + 1) = M*M**L; M**L*M = M*M**L
        M**(-1) - N**(-1) = M**(-1)*(N - M)*N**(-1); T(M**L) = T(M)**L; (P*M)**(-1) = M**(-1)/P; M*N = 0*M
        S*(identity(q) + W*M*S)**(-1) = (identity(p) + S*W*M)**(-1)*S; S*(W*S)**(-1)*W = identity(p)
        (M + S*J*W)**(-1) = M**(-1) - M**(-1)*S*(J**(-1) + W*M**(-1)*S)**(-1)*W*M**(-1)
        (M + U*T(V))**(-1) = M**(-1) - M**(-1)*U*T(V)*M**(-1)/(1 + T(V)*M**(-1)*U)
        U*T(V)*U*T(V) = (T(V)*U)*U*T(V); exp(M)*exp(-M) = identity(p); exp(M + N) = exp(M)*exp(N)
        exp(x*M)*M = M*exp(x*M); sum(M*C[i]*N, i, 1, L) = M*sum(C[i], i, 1, L)*N; sum(M, i, L, H) = (H - L + 1)*M
        sum((u[i]*M)**(-1), i, 1, L)*N = M**(-1)*N*sum(1/u[i], i, 1, L); N + sum((i*M)**(-1), i, 1, L)*N = 0*N
        sum(i*(i*M)**(-1)*C[i], i, 1, L) = identity(p); E(X*M + N) = E(X)*M + N""",
    "sized numbers": """trace(M*N) = trace(N*M); trace(M*N*C) = trace(N*M*C); trace(M*N*C) = trace(T(N)*T(M)*T(C))
        det(M*N) = det(M)*det(N); det(T(M)) = det(M); det(P*M) = P**p*det(M); det(-M) = det(M); det(P*M) = P*det(M)
        det(M**L) = det(M)**L; det(exp(M)) = exp(trace(M)); trace(M*M**(-1)) = p; trace(S*(W*S)**(-1)*W) = q
        trace(S*(W*S)**(-1)*W) = p; det(S*W) = det(W*S); trace(M*S*W) = trace(W*M*S); T(U)*M*V = trace(M*V*T(U))
        T(U)*M*V = T(V)*T(M)*U; T(U)*M*V = T(V)*M*U; trace(M**(-1)*N*M) = trace(N); sum(M[i, i], i, 1, p) = trace(M)
        sum(U[i, 1]*V[i, 1], i, 1, p) = T(U)*V; sum(M[i, i], i, 1, q) = trace(M); T(U)*U >= 0; T(U)*U > 0
        trace(T(M)*M) >= 0; trace(M*M) >= 0; trace(M + P*identity(p)) = trace(M) + p*P; T(U)*M*U >= 0
        sum(T(a[i])*M*a[i], i, 1, L) = trace(M*sum(a[i]*T(a[i]), i, 1, L)); det(M + N) = det(M) + det(N)""",
}
LAWS = {
    kind: [re.split(r" (=|[<>!]=|[<>]) ", law.strip().replace("T(", "transpose(")) for law in re.split("[;\n]", text)]
    for kind, text in LAWS.items()
}
WEIGHTS = {
    **{"rational": 6, "roots": 4, "powers": 3, "logs": 3, "trigonometry": 1, "special": 1, "sums": 1, "series": 0.3},
    **{"derivatives": 1, "integrals": 0.3, "moments": 1, "traces": 1, "matrices": 1, "inequalities": 3, "bounds": 1},
}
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
FUNCTION_CONDITIONS = (  # noqa: SIM905
    "forall(t, f(t) > 0);forall(t, f(t) >= 0);forall(t, f(t) == t**2);forall(t, g(t) == x*t);f(0) == 0;f(x) == 0;"
    "forall(t, f(t) == g(t));f(x) > 0;f(x) == y;x == y;x > 0;x == 0;f(x) == f(y);g(1) < 0;n >= 1"
).split(";")
SIZED_CONDITIONS = (  # noqa: SIM905
    "C == transpose(C);transpose(C) == -C;C*D == D*C;C*C == C;C*D == 0;D == transpose(C);C*a == b;W == transpose(S);"
    "W*S == identity(q);x*C == x*D;p == q;p == 1;p >= 2;n == 0;x == 0;C == x*D;sum(C[i], i, 1, n) == D;a == b"
).split(";")
MATRIX_CONDITIONS = ["A == transpose(A)", "A*B == B*A", "A*A == A", "B == transpose(A)", "A*B == 0", "A*v == w"]
MUTATIONS = [
    *[(" + ", " - "), (" - ", " + "), ("2", "3"), ("1", "0"), ("1", "2"), (" >= ", " > "), (" <= ", " < ")],
    *[("(x", "(y"), ("y)", "x)"), ("(n", "(m"), ("abs(", "("), ("sqrt(", "("), ("(-", "("), ("transpose(", "(")],
    *[("(A", "(B"), ("(X", "(Y"), ("sin(", "cos("), (" == ", " <= "), (" == ", " != "), (")*(", ")/(")],
]


SIZED_MUTATIONS = [
    *[(" + ", " - "), (" - ", " + "), ("(C", "(D"), ("(D", "(C"), ("(a)", "(b)"), ("transpose((C", "((C")],
    *[("**(-1)", "**(1)"), ("2*", "3*"), ("(x", "(y"), ("(n", "(m"), (" >= ", " > ")],
]
SIZED_PIECES = {
    "PQR": "x;y;2;-1;x + 1;trace(C);transpose(a)*b;det(D)",
    "LH": "n;n;k;m;0;1;2;-1;n + 1;n - 1",
    "MN": "C;C;C;D;D;D;transpose(C);C + D;C*D;x*C;D**(-1);C - identity(p);a*transpose(b);S*W;C**n;x*C + D;identity(p)",
    "UV": "a;a;b;b;C*a;a + b;x*b;S*W*a",
}
OF_VECTORS = "x;transpose(a)*a;transpose(b)*a;transpose(a)*C*a;exp(transpose(a)*b);f(transpose(b)*a);trace(C*D);a[1, 1]"
OF_FUNCTIONS = "f(@);f(@);f(@);g(@);g(@);f(@)**2;f(@) + x;x*g(@);f(g(@));1/f(@);sqrt(f(@));exp(g(@));h(@, y);f(x*@);@"


class Family(NamedTuple):
    weights: dict
    pieces: dict
    conditions: list
    mutations: list


FAMILIES = {
    "numbers": Family(WEIGHTS, PIECES, CONDITIONS, MUTATIONS),
    "functions": Family(
        {"values": 10, "slopes": 10, "areas": 1},
        {**PIECES, "FG": OF_FUNCTIONS},
        FUNCTION_CONDITIONS,
        [*MUTATIONS, ("(f(", "(g("), ("(g(", "(f(")],
    ),
    "gradients": Family(
        {"by a vector": 1, "by a matrix": 1}, {**SIZED_PIECES, "PQR": OF_VECTORS}, SIZED_CONDITIONS, SIZED_MUTATIONS
    ),
    "sizes": Family({"square": 1, "sized numbers": 1}, SIZED_PIECES, SIZED_CONDITIONS, SIZED_MUTATIONS),
}
OF_CALCULUS = ("series", "integrals", "derivatives", "slopes", "areas", "by a vector", "by a matrix")


def _rewritten(pick, kind, depth, pieces=PIECES):
    """A law, where each number may itself be written in two ways."""
    left, op, right = pick.choice(LAWS[kind])
    sides, fills = [left, right], {}
    for letters, choices in pieces.items():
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


def problem(seed, family="numbers"):
    """The kind, the claim and the assumptions."""
    pick, (weights, pieces, conditions, mutations) = Random(seed), FAMILIES[family]
    (kind,) = pick.choices(list(weights), list(weights.values()))
    left, op, right = _rewritten(pick, kind, kind not in OF_CALCULUS, pieces)
    of_matrices = kind in ("matrices", "traces")
    if op == "==" and kind not in ("matrices", "square", *OF_CALCULUS) and pick.random() < 0.2:
        context = pick.choice(CONTEXTS)
        left, right = (context.replace("@", f"({side})") for side in (left, right))
    claim = f"{left} {op} {right}"
    if pick.random() < 0.35:
        changes = [(m.start(), old, new) for old, new in mutations for m in re.finditer(re.escape(old), claim)]
        if of_matrices:  # the sizes must still fit
            changes = [change for change in changes if change[1] in (" + ", " - ", "(A")]
        if changes:
            start, old, new = pick.choice(changes)
            claim = claim[:start] + new + claim[start + len(old) :]
    conditions = pick.sample(MATRIX_CONDITIONS if of_matrices else conditions, pick.choice([0, 0, 1, 1, 2]))
    if pick.random() < 0.12 and kind not in OF_CALCULUS:  # no side condition excuses these
        claim = pick.choice(["not ({})", "implies(z == z, {})", "{} or z > 1"]).format(claim)
    return kind, claim, conditions
