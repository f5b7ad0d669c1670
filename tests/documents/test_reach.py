"""An equation is used only as far as the text lets it reach: in its range, in its case, and for its own variable."""

import pytest

from symgum import render
from symgum.documents.front import check
from symgum.documents.listing import listing
from symgum.proof.record import Verdict
from symgum.syntax.latex_printer import latex

SLOPE = r"\frac{\partial}{\partial \theta}"
FORM = r"\mathbf{x}^T R \mathbf{y} = \mathbf{y}^T R \mathbf{x}"
POSITIVE = [
    "Let $f(x) = x$ for $x > 0$.",
    "For $x > 0$, let $f(x) = x$.",
    r"For $x \ge 0$, \[ f(x) = x \]",
    r"\[ f(x) = x \] for all $x > 0$.",
    r"\[ f(x) = x, \quad x > 0 \]",
    r"\[ f(x) = x, \] where $x > 0$.",
    "Let $f(x) = x$ ($x > 0$).",
    r"Let $x > 0$. Then \[ f(x) = x. \]",
    "Let $f(x) = 2x$ for $x < -5$ and $f(x) = x$ for $x > 0$.",
]
WEIGHTS = [r"\[ w_k = k, \quad k = 1, \ldots, K \]", r"Let $w_k = k$ for $k \in \{1, \ldots, K\}$."]

# Each is a text, a step that it proves, and a similar step that it must not.
BY_STEP = [
    *((text, "f(3) + 1 = 4", "f(-3) + 1 = -2") for text in POSITIVE),
    *((text, "f(y) + 1 = y + 1", "f(y) + f(-y) + 1 = 1") for text in POSITIVE),
    *((text, r"\int_0^2 f(t) \, dt = 2", r"\int_{-1}^2 f(t) \, dt = 3/2") for text in POSITIVE),
    *((text, "w_K + 1 = K + 1", "w_{K+1} + 1 = K + 2") for text in WEIGHTS),
    *((text, r"\sum_{k=1}^K w_k = K(K+1)/2", r"\sum_{k=0}^K w_k = K(K+1)/2") for text in WEIGHTS),
    (r"Let $f(x) = e^{-x}$ for $x \in [0, 1]$.", "f(0) + 1 = 2", r"\int_0^\infty f(t) \, dt = 1"),
    ("Let $f(x) = 1/x$ for $x > 1$.", r"\lim_{t \to \infty} f(t) = 0", r"\lim_{t \to -\infty} f(t) = 0"),
    ("Let $f(x) = x$ for $x > 0$. Let $y < 0$.", "f(-y) + 1 = 1 - y", "f(y) + 1 = y + 1"),
    ("Let $f(x) = 2x$ for $x < 0$ and $f(x) = x$ for $x > 0$.", "f(-1) + 1 = -1", "f(1) + 1 = 3"),
    ("Let $y = 2x$.", "2f(y) = 2f(2x)", "2p(y) = 2p(2x)"),
    ("Let $p(x) = 2x$.", "p(x) p(y) = 2x p(y)", "p(x) p(y) = 4xy"),
    ("", r"\int_0^1 x f(x) \, dx = \int_0^1 y f(y) \, dy", r"\int_0^1 x p(x) \, dx = \int_0^1 y p(y) \, dy"),
    ("", SLOPE + r"(\theta \hat\mu) = \hat\mu", SLOPE + r"(\theta \hat y) = \hat y"),
    ("", r"\frac{\partial}{\partial x} (\theta x - \log Z) = \theta", SLOPE + r"(\theta x - \log Z) = x"),
    ("The code uses integer division.", "2(n + 1) = 2n + 2", r"(n/2) \cdot 2 = n"),
    (r"We work in $\mathbb{Z}_n$.", "(x + 1)^2 = x^2 + 2x + 1", "x + 1 > x"),
    ("We work in GF(2).", r"1 \cdot 1 = 1", r"1 + 1 \neq 0"),
]
# Each is a text that proves the step, a similar text that must not, and the step.
BY_TEXT = [
    (r"If $x > 0$, then \[ y = x \] so", r"If $x > 0$, then \[ y = x \] If $x < 0$, then", "y + 1 = x + 1"),
    (r"If $a = 0$, then \[ y = b \] so", r"If $a = 0$, then \[ y = b \] If $a = 1$, then", "y + 1 = b + 1"),
    *(
        (f"{case} Hence", f"{case} {other}", r"(x - \mu)^2 = x^2")
        for case, other in (
            (r"Under $H_0$, $\mu = 0$.", "Under $H_1$,"),
            (r"We have $\mu = 0$ under $H_0$.", "Under the alternative,"),
            (r"We have \[ \mu = 0 \] under $H_0$.", "Under $H_1$,"),
            (r"In the case of centred data, \[ \mu = 0 \]", "In the general case,"),
            (r"Under $H_0 : \mu = 0$ it is centred.", r"For general $\mu$,"),
            (r"Case 1. Here $\mu = 0$. In this case we add.", "Case 2. Now"),
            (r"At the optimum, $\mu = 0$.", "In general,"),
            (r"At the optimum, $\mu = 0$.", r"\section{Rates}"),
        )
    ),
    ("Let $s = t$. Under $H_0$, $u = 0$. Under $H_1$,", "Under $H_0$, $s = t$. Under $H_1$,", "s + t = 2t"),
    (r"In the steady state, \[ v = av + g \]", r"\[ v = av + g \]", "(1 - a) v = g"),
    (r"We solve \[ v = av + g \]", r"We solve it by repeating \[ v = av + g \]", "(1 - a) v = g"),
    (r"It satisfies \[ Q(s) = aQ(s) + r \]", r"\[ Q(s) = aQ(s) + r \]", "(1 - a) Q(s) = r"),
    (r"Let $\hat y = ux$.", "", SLOPE + r"(\theta \hat y) = \hat y"),
    ("With the constant $C$,", "With the normalising constant $C$,", SLOPE + r"(\theta x - \log C) = x"),
    ("Let $R$ be a symmetric matrix.", "Let $R$ be a skew-symmetric matrix.", FORM),
    ("The matrix $R$ is symmetric.", "The matrix $R$ is not symmetric.", FORM),
    ("Take the symmetric positive definite matrix $R$.", "We ask whether the matrix $R$ is symmetric.", FORM),
    (r"Let $\sigma(a) = 1/a$ and $s = \sigma^2$.", r"Let $s = \sigma^2$.", r"1 - \sigma(a) = \frac{a - 1}{a}"),
]
# Each is a text that leaves the step refuted, a text that excuses it, and the step.
EXCUSED = [
    ("We add:", "We add bits:", "1 + 1 = 0"),
    ("Words are short. So", "Words are strings of bits. So", "1 + 1 = 10"),
    ("A word has 8 bits. So", "All arithmetic is modulo $p$. So", r"3 \cdot 5 = 13"),
    ("The sum is", "On a 12-hour clock,", "9 + 5 = 2"),
    ("Therefore", "Headings repeat after a full turn. So", "20 - 30 = 350"),
    (r"Let $\mathbb{F}_t$ be the past.", r"We work over $\mathbb{F}_2$.", "(a + b)^2 = a^2 + 4ab + b^2"),
    ("We add:", "The code uses unsigned arithmetic.", "255 + 1 = 0"),
    ("Let $f(x) = x^2 + x$.", "Let $f(x) = x^2 + x$ for $x > 0$. Let $y < 0$.", "f(y) + y = y^2 + 3y"),
]

# Each gives f(x) = x a range that is not read.
IN_WORDS = [
    "Let $f(x) = x$ for positive $x$.",
    r"On the unit interval, \[ f(x) = x. \]",
    r"\[ f(x) = x \] whenever the input is small.",
    r"\[ f(x) = x, \] where $x$ is small.",
    r"\[ f(x) = x \quad \text{near the origin} \]",
    r"\begin{align} f(x) &= x && \text{(early times)} \\ g(x) &= 1 \end{align}",
    r"Weak signals see \[ f(x) = x. \]",
    r"The gain inside the passband is \[ f(x) = x. \]",
    r"Let $f(x) = x$ for $x \ll 1$.",
    r"\[ f(x) = x \quad \text{if } m = n \]",
    "If $m = n$, then $f(x) = x$.",
]
# Each is a text, a step after it, and what becomes of that.
BY_ARGUMENT = [
    ("Let $y = a + b^2$. Nobody doubts it. Far later,", "2y = 2a + 2b^2", "proved"),
    (r"\[ y := a + b^2 \] \section{Rates} Far later,", "2y = 2a + 2b^2", "proved"),
    ("During training, $y = a + b^2$. Hence the sum is", "2y = 2a + 2b^2", "proved"),
    ("During training, $y = a + b^2$. In deployment,", "2y = 2a + 2b^2", "provisional"),
    (r"The output is $y = a + b^2$. \section{Rates} The sum is", "2y = 2a + 2b^2", "provisional"),
    (r"In training \[ y = a + b^2 \label{y} \] Far later, by \eqref{y},", "2y = 2a + 2b^2", "proved"),
    ("Imagine $b = 1$. Then", "a + b^2 = a + 1", "proved"),
    ("Imagine $b = 1$.\n\nSubstituting this gives", "a + b^2 = a + 1", "proved"),
    ("Imagine $b = 1$. Real devices have", "a + b^2 = a + 1", "open"),
    ("We take $b = 1$. We then take the real filter and get", "a + b^2 = a + 1", "open"),
    ("Initially $b = 1$. Finally,", "a + b^2 = a + 1", "open"),
    ("The ideal filter has $b = 1$. The real filter has", "a + b^2 = a + 1", "open"),
    ("Imagine $b = 1$. Now let $b > 2$. Then", "a + b^2 = a + 1", "open"),
    (r"Ideally \[ b = 1, \] whereas real devices have", "a + b^2 = a + 1", "open"),
    (r"\item Ideal: $b = 1$. \item The sum is", "a + b^2 = a + 1", "open"),
    ("Let $b = 1$. Real devices have", "a + b^2 = a + 1", "provisional"),
    ("% symgum: assume b = 1\nReal devices have", "a + b^2 = a + 1", "proved"),
    (r"\begin{lemma} Let $b = 1$. \end{lemma} \begin{proof} Easily,", "a + b^2 = a + 1", "proved"),
    ("Let $J = a^2 + b$. The best choice is $a = b/2$. So", "4a^2 + 1 = b^2 + 1", "proved"),
    ("Let $J = a^2 + b$. The best choice is $a = b/2$. Others get", "4a^2 + 1 = b^2 + 1", "open"),
    ("Let $s > 0$. Nobody doubts it. Far later,", r"\sqrt{s^2} = s", "proved"),
    ("Imagine $s > 0$. Real devices have", r"\sqrt{s^2} = s", "provisional"),
    ("Signals are weak here. So $f(x) = x$. Then", "f(9) + 1 = 10", "provisional"),
    ("The small-signal gain is $f(x) = x$. Then", "f(9) + 1 = 10", "provisional"),
    ("Let $f(x) = x$. This holds only near zero. Then", "f(9) + 1 = 10", "provisional"),
    ("The gain of the amplifier is defined by $f(x) = x$. Then", "f(9) + 1 = 10", "proved"),
    (r"Let $f(x) = x$ for all $x \in \mathbb{R}$. Then", "f(9) + 1 = 10", "proved"),
    ("Let $m = u - w$. Then", "m^2 + 1 = u^2 + 2uw + w^2 + 1", "refuted"),
    ("Let $z = mu$. Imagine $m = u - w$. Real devices have", "m^2 + 1 = u^2 + 2uw + w^2 + 1", "open"),
    ("On a 12-hour clock,", "9 + 5 = 13", "refuted"),
    ("", "Mx = xM", "open"),
    ("Let $M > 0$.", "Mx = xM", "proved"),
    ("Let $J(K) = K^3$.", r"\frac{dJ}{dK} = 3K^2", "proved"),
    (r"Let $\sigma(x) = 1/(1 + e^{-x})$ and $s = \sigma^2$.", r"\sigma(-a) = 1/(1 + e^a)", "proved"),
]


@pytest.fixture
def steps(tmp_path):
    def steps(*cases: tuple[str, str]):
        paths = [tmp_path / f"{n}.tex" for n in range(len(cases))]
        for path, case in zip(paths, cases, strict=True):
            path.write_text(r"{} \[ \Xi = {} \]".format(*case), encoding="utf-8")
        found = list({step.file: step for step in check(*paths).steps}.values())
        assert not any("failed" in step.finding.reason for step in found)
        return found

    return steps


@pytest.mark.parametrize(("text", "within", "beyond"), BY_STEP)
def test_a_statement_proves_only_the_steps_that_it_covers(steps, text, within, beyond):
    assert [step.verdict for step in steps((text, within), (text, beyond))] == ["proved", "open"]


@pytest.mark.parametrize(("granting", "withholding", "step"), BY_TEXT)
def test_a_step_is_proved_only_where_the_text_grants_it(steps, granting, withholding, step):
    assert [found.verdict for found in steps((granting, step), (withholding, step))] == ["proved", "open"]


@pytest.mark.parametrize(("plain", "excusing", "step"), EXCUSED)
def test_a_step_is_not_refuted_in_other_arithmetic_or_outside_a_range(steps, plain, excusing, step):
    assert [found.verdict for found in steps((plain, step), (excusing, step))] == ["refuted", "open"]


@pytest.mark.parametrize("text", IN_WORDS)
def test_an_equation_among_unknown_words_is_used_only_as_it_stands(steps, text):
    uses = ("f(x) + 1 = x + 1", "f(9) + 1 = 10", r"\int_0^9 f(x) \, dx = 81/2")
    assert [step.verdict for step in steps(*((f"{text} Hence", use) for use in uses))] == ["proved", "open", "open"]


@pytest.mark.parametrize(("text", "step", "outcome"), BY_ARGUMENT)
def test_how_far_a_statement_reaches(steps, text, step, outcome):
    (found,) = steps((text, step))
    assert ("provisional" if found.verdict == "proved" and found.finding.provided else found.verdict) == outcome


def test_a_provisional_proof_says_so_in_every_format(tmp_path):
    (tmp_path / "paper.md").write_text("During training, $y = a + b$.\n\nIn deployment,\n\n$$2y = 2a + 2b$$\n")
    checked = check(tmp_path / "paper.md")
    text = listing(checked, list(Verdict))
    for report in (text, *(render(checked.record(), form) for form in ("json", "tex", "md", "html"))):
        assert "provided that what is stated on line 1 holds here too" in report.lower()
    assert "1 proved (1 provisionally)" in text
    assert [use["latex"] for use in checked.steps[0].as_json()["provided"]] == ["y = a + b"]


def test_a_range_that_is_not_established_is_shown(steps):
    (step,) = steps(("Let $f(x) = x$ for $x > 0$.", "f(y - 1) + 1 = y"))
    assert (step.verdict, latex(step.finding.given)) == ("proved", "y - 1 > 0")


def test_an_update_is_no_premise_of_an_inequality(tmp_path):
    for name, before in (("equation", "w + g = w"), ("update", "w = w + g")):
        (tmp_path / f"{name}.tex").write_text(rf"\[ {before} \] \[ g^2 \le 0 \]")
    found = check(tmp_path / "equation.tex", tmp_path / "update.tex").steps
    assert (found[1].verdict, found[3].verdict) == ("proved", "assumed")
