"""Verdicts on whole documents: context, scope, and when a step counts as an error."""

import pytest

from symgum import render
from symgum.documents.front import check
from symgum.errors import InputError
from symgum.syntax.latex_printer import latex


@pytest.fixture
def steps(tmp_path):
    def steps(text: str, name: str = "paper.tex", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        found = check(tmp_path / name, **options).steps
        assert not [step.finding.reason for step in found if "failed" in step.finding.reason]
        return found

    return steps


def align(*rows: str) -> str:
    return "\\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}\n"


def verdicts(found) -> str:
    return " ".join(step.verdict for step in found)


def used(step) -> list[str]:
    return [use.latex for use in step.finding.uses]


def test_a_definition_is_assumed_and_a_calculation_is_proved(steps):
    assert verdicts(steps(align("V &= (u + w)^2", "&= u^2 + 2uw + w^2"))) == "assumed proved"


@pytest.mark.parametrize(
    ("before", "after", "uses"),
    [
        ("Let $m = u + w$.", "", ["m = u + w"]),
        (r"\[ m = u + k \] and $k = w$.", "", ["m = u + k", "k = w"]),
        ("Recall that $m - u = w$.", "", ["m - u = w"]),
        ("", "where $m = u + w$.", ["m = u + w"]),
        ("Let $m = u$. Now let $m = u + w$.", "", ["m = u + w"]),
    ],
)
def test_a_proof_names_the_equations_it_used(steps, before, after, uses):
    last = steps(f"Let $z = 3$. {before}" + align("V &= 3m", "&= 3u + 3w") + after)[-1]
    assert (last.verdict, sorted(used(last))) == ("proved", sorted(uses))


@pytest.mark.parametrize(
    "before",
    [
        "Let $m = u + w$. Now let $m = u$.",
        r"\begin{proof} Let $m = u + w$. \end{proof}",
        r"If $m = u + w$, then \[ z = 1 \]",
        r"\begin{theorem} Then \[ m = u + w \] \end{theorem} \begin{proof}",
        r"It is not true that $m = u + w$.",
    ],
)
def test_what_is_not_in_force_proves_nothing(steps, before):
    assert steps(before + align("V &= 3m", "&= 3u + 3w"))[-1].verdict == "open"


def test_a_theorem_holds_after_its_proof_and_its_hypotheses_within(steps):
    theorem = r"\begin{lemma} Let $k = 2$. Then \[ m = u + w \] \end{lemma}"
    found = steps(theorem + r"\begin{proof} \[ Z = 3k = 6 \] \end{proof}" + align("V &= 3m", "&= 3u + 3w"))
    assert verdicts(found) == "assumed assumed proved assumed proved"


def test_a_function_is_used_at_other_arguments_but_a_root_is_not(steps):
    assert steps(r"\[ f(x) = x^2 + 1 \] \[ V = f(3) - 1 = 9 \]")[-1].verdict == "proved"
    assert steps(r"\[ f(x) = 0 \] \[ V = f(3) + 1 = 1 \]")[-1].verdict == "open"
    assert steps(r"\[ f(x) = x, \quad x > 0 \] \[ V = f(-3) + 1 = -2 \]")[-1].verdict == "open"


def test_ranges_come_from_text_conditions_directives_and_options(steps):
    chain = r"V = \sqrt{s^2} = s"
    assert verdicts(steps(rf"\[ {chain} \]")) == "assumed open"
    for text in (
        rf"Let $s > 0$. \[ {chain} \]",
        rf"\[ {chain}, \quad s > 0 \]",
        f"% symgum: assume s > 0\n$${chain}$$",
    ):
        assert used(steps(text)[1]) == ["s > 0"]
    assert steps(rf"\[ {chain} \]", assume="s > 0")[1].verdict == "proved"
    with pytest.raises(InputError, match="--assume"):
        steps(rf"\[ {chain} \]", assume="s >")


def test_each_row_of_an_equation_follows_from_the_one_before(steps):
    rows = (r"\frac{k}{t} &= \frac{m}{1 + t}", "k (1 + t) &= m t", "k &= (m - k) t", r"t &= \frac{k}{m - k}")
    assert verdicts(steps(align(*rows))) == "assumed proved proved proved"
    wrong = steps(align(*rows[:2], "k &= (m + k) t", r"t &= \frac{k}{m + k}"))
    assert verdicts(wrong) == "assumed proved refuted open"  # the last row follows, but from a false one
    assert latex(wrong[2].finding.fix.term) == latex(steps(align(*rows))[2].finding.claim.right)


@pytest.mark.parametrize(
    ("right", "kind"),
    [
        ("u^2 - 6uw + 9w^2", "a sign"),
        ("u^2 + 6uw + 9w", "an exponent"),
        ("u^2 + 6uw + 3w^2", "a number"),
        ("u^2 + 6u + 9w^2", "a factor"),
        ("u^2 + 6uw + 9u^2", "a symbol"),
    ],
)
def test_a_slip_is_refuted_and_its_fix_is_proved(steps, right, kind):
    step = steps(align("V &= (u + 3w)^2", f"&= {right}"))[-1]
    assert (step.verdict, step.line, step.finding.fix.kind) == ("refuted", 3, kind)
    assert step.finding.counterexample
    assert steps(rf"\[ (u + 3w)^2 = {step.as_json()['fix']} \]")[0].verdict == "proved"


def test_a_slip_made_while_substituting(steps):
    step = steps("Let $m = u - w$." + align("V &= m^2 + 1", "&= u^2 + 2uw + w^2 + 1"))[-1]
    assert (step.verdict, step.finding.fix.kind, used(step)) == ("refuted", "a sign", ["m = u - w"])


def test_a_theorem_is_compared_with_its_proof(steps):
    proof = r"\begin{proof} \[ V = (u + w)(u - w) \] \end{proof}"
    assert steps(r"\begin{lemma} Then \[ V = u^2 - w^2 \] \end{lemma}" + proof)[0].verdict == "proved"
    assert steps(r"\begin{lemma} Then \[ V = u^2 - 1 \] \end{lemma}" + proof)[0].verdict == "assumed"


def test_a_mean_that_is_only_named_in_words_is_shown(steps):
    step = steps(align(r"V &= \sum_{k=1}^m (z_k + \bar{z})", r"&= \sum_{k=1}^m (z_k + z_k)"))[-1]
    assert step.verdict == "open" and r"\bar{z} = " in step.finding.reason


def test_a_line_that_breaks_both_its_links_is_blamed_once(steps):
    found = steps(align("V &= (u + w)^2 - 4uw", "&= u^2 + 2uw + w^2 + 4uw", "&= (u - w)^2"))
    assert verdicts(found) == "assumed refuted open"
    assert "line 3" in found[2].finding.reason


@pytest.mark.parametrize(
    "text",
    [
        r"\[ t^2 = t \]",
        r"\[ 2t + 1 = 3t + 1 \]",
        r"Solving \[ (t + 1)^2 = t^2 - 2t + 1 \]",
        align("u + w &= 1", "u - w &= 1"),
        align("t &= m + s", "t &= m - s"),
        align("t^2 &= 4", "t &= 2"),
        align("V &= k (p + q)", "&= k"),
        align("V &= |t - 1| + t", "&= 1"),
        align(r"V &= \frac{1}{3} + \frac{1}{3}", "&= 0.67"),
        align("V &= g(t) + t^2", "&= g(-t) + t^2"),
        "Let $t^2 = t$." + align("V &= t^2 + 3t", "&= 4t"),
        align("V &= t^2 + 3t", "&= 4t") + "This needs a fact. We show later that $t^2 = t$.",
        r"It is a mistake to write \[ (u + w)^2 = u^2 - 2uw + w^2 \]",
        r"Hence \[ 0 = 1 \]",
        "Since $t$ is a coin's face," + align("V &= t^2 + 3t", "&= 4t"),
        r"\[ u^2 + 2u = u^2 - 2u = 0 \]",
        r"\[ V = \sin 30 = \frac12 \] \[ W = \frac{100}{6} = 17 \]",
        "Each $t$ is binary. So" + align("V &= t^2 + 3t", "&= 4t"),
        r"For $t \in \{0, 1\}$," + align("V &= t^2 + 3t", "&= 4t"),
    ],
)
def test_no_false_alarm(steps, text):
    assert "refuted" not in verdicts(steps(text))


@pytest.mark.parametrize(
    "text", [r"\[ (u + w)^2 = u^2 - 2uw + w^2 \]", r"\[ V = 7 \cdot 8 = 54 \]", r"\[ V = t^2 + 2 < t^2 + 1 \]"]
)
def test_other_errors(steps, text):
    assert steps(text)[-1].verdict == "refuted"


def test_with_identities_every_relation_is_a_claim(steps):
    assert verdicts(steps(r"$t = 1$ \[ t^2 = t \] \[ t + t = 2t \]", identities=True)) == "refuted proved"


def test_what_cannot_be_read_says_why(steps):
    found = steps(r"\def\bad{\bad} \[ u = (w + 1 \] \[ u = \bad \] \[ u + u = 2u \]")
    assert verdicts(found) == "unread unread proved"
    assert "closed" in found[0].finding.reason and "macro" in found[1].finding.reason


def test_a_long_document_is_divided_and_keeps_its_order(steps):
    found = steps("".join(f"\\[ V_{{{n}}} = {n} t + t = {n + 1} t \\]\n" for n in range(2, 62)))
    assert [(step.line, step.verdict) for step in found] == [
        (n, v) for n in range(1, 61) for v in ("assumed", "proved")
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"\[ G = 20 \log 100 = 40 \]", "base 10"),
        (r"\[ H = \log 8 + \log 4 = 5 \]", "base 2"),
        (r"Up to a constant factor, \[ V = 2(u - w)^2 + 2u = (u - w)^2 + u \]", "up to a constant"),
        (r"\[ V = 2cu + u^2 = cu + u^2 \] after absorbing the 2.", "absorbing"),
        (r"\[ V = \cos(u + 2\pi k) + k = \cos u + k \]", "$k$ is whole"),
        (r"\[ V = (u + iw)(u - iw) + i = u^2 + w^2 + i \]", "imaginary unit"),
        (r"\[ V = a_{12}u + a_{21}u + a_{12}a_{21} = 2a_{12}u + a_{12}a_{21} \]", "a_{"),
        (r"\[ V = E[x_t^2] + E[x_{t-1}^2] + E[x_t x_{t-1}] = 2E[x_t^2] + E[x_t x_{t-1}] \]", "one distribution"),
        (r"For $y = \pm 1$, \[ V = y^2 u + u^2 y = u + u^2 y \]", "says of $y$"),
        (r"Let $p = \sigma(z)$. \[ V = \frac{\partial}{\partial z}(pz) = p + zp(1 - p) \]", "varies with $z$"),
        (
            r"\[ V = \begin{pmatrix}1&2\\3&4\end{pmatrix} * \begin{pmatrix}0&1\\1&0\end{pmatrix} = "
            r"\begin{pmatrix}0&2\\3&0\end{pmatrix} \]",
            "entry by entry",
        ),
    ],
)
def test_a_step_that_is_right_in_another_sense_is_open_and_says_which(steps, text, reason):
    last = steps(text)[-1]
    assert last.verdict == "open" and reason in last.finding.reason


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"\frac23 = 0.66", r"\frac23 = 0.68"),
        (r"\frac{45}{50} \times 100 = 90\%", r"\frac{45}{50} \times 100 = 80\%"),
        (r"2000 \cdot 3.14159 = 6300", r"2000 \cdot 3140 = 6300000"),
        (r"20 \log 100 = 40", r"20 \ln 100 = 40"),
    ],
)
def test_a_number_may_be_cut_short_or_scaled_as_is_usual(steps, right, wrong):
    assert verdicts(steps(rf"\[ V = {right} \] \[ W = {wrong} \]")) == "assumed open assumed refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ t = t + 1 \] \[ V = 2 + 2 = 5 \]",
        r"\[ t = t + 1 \] \[ V = u^t + u = u^{t + 1} + u \]",
        r"\[ w := w/2 + g \] \[ V = w + g = 3g \]",
        r"We used $\eta = 1$. \[ V = (u - \eta g)^2 = u^2 - 2\eta ug + \eta g^2 \]",
        r"Let $m = u + w$. \[ V = 2(m - u) - 2w = m - u - w \]",
        r"For matrices $A$ and $B$, \[ V = (A + B)^2 = A^2 + 2AB + B^2 \]",
        r"Let $A$ and $B$ be square matrices. \[ V = ABA = A^2 B \]",
        r"For a random matrix $\mathbf{A}$, \[ V = E[\mathbf{A}\mathbf{x}] = \mathbf{A} E[\mathbf{x}] \]",
        r"\[ V = E[\mathbb{1}_A X] = \mathbb{1}_A E[X] \]",
        r"\[ V = \mathbb{E}_{q(\theta)}[\theta z] = \theta \mathbb{E}_{q(\theta)}[z] \]",
        r"\[ V = u + O(h) - O(h) = u \]",
        r"\[ V = h(t) * x(t) = h(t) x(t) \]",
        r"\[ V = \sigma^2(t) + \sigma^2(s) = \sigma^2(t + s) \]",
        r"\[ V = x[n] + x^2[n - 1] = x[n] + x^2[n] - x^2 \]",
        r"\[ V = 2**3 = 6 \]",
        r"\[ V = 2^10 = 0 \]",
        r"\[ V = 5 \% 3 = 0.15 \]",
        r"\[ V = 2e3 + 1 = 6e + 1 \]",
        r"For a complex number $u$, \[ V = |u|^2 = u^2 \]",
        r"Let $u \in \mathbb{C}$. \[ V = |u|^2 = u^2 \]",
        r"With $h \sim \mathcal{CN}(0, 1)$, \[ V = |h|^2 = h^2 \]",
        r"Let $W = e^{j\omega}$. \[ V = |W|^2 = W^2 \]",
        r"\[ V = |X e^{j\omega}|^2 = X^2 \]",
        r"\[ V = \sqrt{e^{2j\omega}} = e^{j\omega} \]",
        r"\[ V = \log e^{j\omega} = j\omega \]",
        r"\[ V = (e^{j\omega})^u = e^{j\omega u} \]",
        r"\[ V = 2 + e^{j\omega} \ge e^{j\omega} \]",
    ],
)
def test_no_false_proof(steps, text):
    assert steps(text)[-1].verdict not in ("proved", "numeric")


@pytest.mark.parametrize(
    ("left", "right", "slip"),
    [
        (r"e^{j\omega} + e^{-j\omega}", r"2\cos\omega", r"2\sin\omega"),
        (r"|1 - a e^{-j\omega}|^2", r"1 - 2a\cos\omega + a^2", r"1 + 2a\cos\omega + a^2"),
        (r"\frac{1}{1 + j\omega}", r"\frac{1 - j\omega}{1 + \omega^2}", r"\frac{1 - j\omega}{1 - \omega^2}"),
        (r"(u + \mathrm{i}w)^3", r"u^3 - 3uw^2 + \mathrm{i}(3u^2w - w^3)", r"u^3 - 3uw^2 + \mathrm{i}(3u^2w + w^3)"),
        (r"(u + j\omega)^{-1} j", r"\frac{\omega + ju}{u^2 + \omega^2}", r"\frac{\omega - ju}{u^2 + \omega^2}"),
        (
            r"\frac{d}{dt} e^{(u + j\omega) t}",
            r"(u + j\omega) e^{(u + j\omega) t}",
            r"(u - j\omega) e^{(u + j\omega) t}",
        ),
        (
            r"\frac{\partial}{\partial m_k} \sum_{i=1}^n r_{ik} m_k^2",
            r"2 m_k \sum_{i=1}^n r_{ik}",
            r"m_k \sum_{i=1}^n r_{ik}",
        ),
        (
            r"\|x - c\nabla f(x)\|^2 - \|x\|^2",
            r"c^2\|\nabla f(x)\|^2 - 2c x^T\nabla f(x)",
            r"c\|\nabla f(x)\|^2 - 2c x^T\nabla f(x)",
        ),
        (
            r"a(a\mathbf{x} + s\mathbf{e}) - s(a\mathbf{e} - s\mathbf{x})",
            r"(a^2 + s^2)\mathbf{x}",
            r"(a^2 - s^2)\mathbf{x}",
        ),
        (r"(1 - r)\sum_{t=0}^{T-1} (1 - r)^t r", r"(1 - r)(1 - (1 - r)^T)", r"(1 - r)(1 + (1 - r)^T)"),
        (r"\log\frac{e^u}{1 - \pi}", r"u - \log(1 - \pi)", r"u + \log(1 - \pi)"),
        (r"\sin\omega t \cos\omega t", r"\tfrac12\sin(2\omega t)", r"\tfrac12\sin(3\omega t)"),
    ],
)
def test_a_right_step_is_proved_and_its_slip_refuted(steps, left, right, slip):
    found = steps(rf"\[ V = {left} = {right} \] \[ U = {left} = {slip} \]")
    assert (found[1].verdict, found[-1].verdict) == ("proved", "refuted")
    assert not {"{j}", r"{\mathrm{i}}"} & {latex(name) for name in found[-1].finding.counterexample}


def test_a_slip_is_blamed_once_where_the_next_link_needs_a_definition(steps):
    found = steps("Let $m = u + w$." + align("V &= (u + w)^2", "&= u^2 - 2uw + w^2", "&= m^2 + 0"))
    assert verdicts(found) == "assumed refuted open" and "line 3" in found[2].finding.reason


def test_dots_and_labelled_arrows_in_a_chain(steps):
    found = steps(r"\[ V = (u + 1)^2 = \dots = u^2 + 2u + 1 \xrightarrow{u \to 0} 1 \]")
    assert [(step.rhs, step.verdict) for step in found[1:]] == [("u^2 + 2u + 1", "proved")]


def test_the_title_of_a_quarto_theorem_does_not_let_its_proof_use_it(steps):
    text = "::: {#thm-a}\n## Title\n$$m = u + w$$\n:::\n\n::: proof\n$$V = 3m = 3u + 3w$$\n:::\n"
    assert steps(text, "paper.qmd")[-1].verdict == "open"


@pytest.mark.parametrize(
    "text",
    [
        r"\usepackage{amsmath,physics} \[ \dv{x}\qty(x^3) = 3x^2 \]",
        r"\usepackage{physics} \[ \pdv[2]{(x^3 y)}{x} = 6xy \] \[ \pdv{(x^2 y^2)}{x}{y} = 4xy \]",
        r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1, #2} \[ \ip*{u}{w} = \ip{w}{u} \]",
        r"\NewDocumentCommand{\p}{s O{2} m}{\IfBooleanT{#1}{-}(#3)^{#2}} \[ \p*[3]{u} + \p{u} = u^2 - u^3 \]",
        r"\NewDocumentCommand{\p}{o m}{#2\IfNoValueTF{#1}{}{^{#1}}} \[ \p[3]{u} + \p{u} = u^3 + u \]",
        r"\[ \underset{\text{first}}{\underbrace{u + u}} + 1e3 = 2u + 1000 \]",
        r"\[ E[X + 1] = E[X] + 1 \] with $SE = 2$.",
    ],
)
def test_notation_from_packages_and_fields(steps, text):
    assert {step.verdict for step in steps(text)} == {"proved"}


def test_formulas_in_a_reason_are_typeset_but_an_unread_step_is_only_quoted(tmp_path):
    (tmp_path / "paper.tex").write_text(r"\[ V = 2\alpha = 3\beta \] \[ U = \href{u}$\gamma$ \]", encoding="utf-8")
    page = render(check(tmp_path / "paper.tex").record(), "html")
    assert r"\alpha" not in page and r"$\gamma$" in page


def test_a_report_needs_none_of_the_authors_packages(tmp_path):
    text = r"\[ V \coloneqq \norm{\bm{\mu}}^2 = α \left(u\right) \] \[ U = (X'X + I)^{-1} X' = 1 (X'X + I)^{-1} X' \]"
    (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
    report = render(check(tmp_path / "paper.tex").record(), "tex")
    assert r"V := \|\boldsymbol{\mu}\|^{2}" in report
    assert not any(part in report for part in ("norm", "α", "U003F"))
