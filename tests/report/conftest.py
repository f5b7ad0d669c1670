import random
import subprocess

import pytest

from symgum.numeric.outcome import CrossCheck
from symgum.proof.drawings import Dot, PlaneSets, Shape, Stroke
from symgum.proof.record import (
    Case,
    Chain,
    Display,
    Figure,
    Heading,
    Link,
    Paragraph,
    Record,
    Ref,
    Result,
    Table,
    Verdict,
)
from symgum.report.pdf import compile_pdf
from symgum.syntax.plain_reader import read
from symgum.terms import Sym

AWKWARD = r'50% R&D a_b #1 <b>x</b> a|b $5 {x} \input{y} ~^ *s* [l](u) `c` "q" -- Salaün Łódź Erdős α ≤ 中'
HOST = r"""\documentclass%s
\usepackage{amsmath,amssymb,graphicx}
\ifcsname lemma\endcsname\else\newtheorem{lemma}{Lemma}\fi
\newcommand{\Var}{V}\newcommand{\E}{E}
\begin{document}
\section{Ours}
\begin{lemma}\label{eq1}Ours, with \eqref{eq2}.\end{lemma}
\begin{equation}\label{eq2}1=1\end{equation}
\appendix
%s
\end{document}
"""
HOST_CLASSES = {
    "article": "[11pt]{article}",
    "IEEEtran": "[journal]{IEEEtran}",
    "llncs": "{llncs}",
    "revtex4-2": "[aps,prl,twocolumn]{revtex4-2}",
}


@pytest.fixture
def awkward():
    return AWKWARD


@pytest.fixture
def in_host(need):
    """Compiles fragments, from a subfolder, inside a paper of the class."""
    need("pdflatex")

    def compile_inside(document_class, files, text=None):
        text = text or "\n".join(rf"\input{{reports/{name}}}" for name in files if name.endswith("-body.tex"))
        host = (HOST % (HOST_CLASSES[document_class], text)).encode()
        return compile_pdf("host.tex", {"host.tex": host} | {f"reports/{n}": content for n, content in files.items()})

    return compile_inside


@pytest.fixture
def pandoc(need):
    """Converts Markdown to HTML with MathML; any warning fails."""
    program = need("pandoc")

    def convert(markdown, reader="markdown", writer="html"):
        command = [program, "-f", reader, "-t", writer, "--mathml", "--wrap=none", "--fail-if-warnings"]
        done = subprocess.run(command, input=markdown, capture_output=True, encoding="utf-8", timeout=120)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return convert


@pytest.fixture
def plane_sets():
    square = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    axis = Stroke(((-1.5, 0), (1.5, 0)), included=True, isolated=True)
    edges = (Stroke(square[:3], included=True), Stroke((*square[2:], square[0]), included=False))
    cubic = Stroke(tuple((n / 20, (n / 20) ** 3) for n in range(-20, 21)), included=True, isolated=True)
    shapes = (
        Shape("square", (square[:3], (square[0], square[3], square[2])), (*edges, axis)),
        Shape("triangle $1", (((0, 0), (1, 0), (1, 1)),), (Stroke(((0, 0), (1, 1), (1, 0)), True), axis)),
        Shape("cubic", (), (cubic, axis), (Dot((1, 1), True, "P"), Dot((-1, -1), False))),
    )
    return PlaneSets(Sym("u"), Sym("theta_hat"), (-1.5, 1.5, -1.5, 1.5), shapes)


@pytest.fixture
def record():
    """Every kind of block but a figure, and every verdict that needs words."""
    check = CrossCheck(True, ("substitution at 200 points", "simulation within 4 standard errors"))
    links = (
        Link("==", read("(p + q)*p + (p + q)*q"), ("by ", Ref("rule"), " and ", Ref("plain"))),
        Link("<=", read("2*p^2 + 2*q^2"), ("since ", read("2*p*q <= p^2 + q^2"), " ", AWKWARD)),
    )
    cases = (Case(read("m != 0"), {Sym("z"): read("w/m")}), Case(read("m == 0 and w == 0"), note=("Any value",)))
    proof = (Paragraph(("We expand:",)), Chain(read("(p + q)^2"), links))
    blocks = (
        Heading(("Bounds on ", read("p + q"), " ", AWKWARD)),
        Paragraph((AWKWARD,)),
        Display((read("r1 == p*q"),), "rule", r"\star"),
        Display((read("u == p + q and v == p - q"),), "plain"),
        Result("bound", read("(p + q)^2 <= 2*p^2 + 2*q^2"), Verdict.PROVED, "lemma", (AWKWARD,), proof=proof),
        Result(
            "ratio",
            read("p*q/q == p"),
            Verdict.PROVED,
            premises=("Under ", Ref("rule")),
            given=read("q != 0"),
            cites=("Fubini's theorem",),
            answer=read("p"),
            tag="4",
            numeric=check,
        ),
        Result("roots", read("iff(m*z == w, True)"), Verdict.PROVED, cases=cases),
        Result("hole", read("abs(p) < 3"), Verdict.OPEN, reason="no bound is known"),
        Result("wrong", read("p^2 == p"), Verdict.REFUTED, counterexample={Sym("p"): read("2")}),
        Paragraph(("See ", Ref("bound"), " and ", Ref("ratio"), ".")),
        Table((("Name",), (read("abs(p)"),)), (((AWKWARD,), (read("1/2"),)),)),
    )
    return Record("A title: " + AWKWARD, blocks)


@pytest.fixture
def illustrated(record, plane_sets):
    figure = Figure("sets", ("The sets of ", Ref("bound"), " ", AWKWARD), plane_sets)
    return Record(record.title, (*record.blocks, figure, Paragraph(("See ", Ref("sets"), "."))))


@pytest.fixture(scope="session")
def long_formulas():
    """200 seeded formulas, most of several lines, in every place where a formula can stand."""
    rng = random.Random(7)
    blocks = []
    for number in range(200):
        size = rng.randint(25, 70)
        formula = read(_condition(rng, size))
        if number % 5 == 0:
            note = ("because ", read(_condition(rng, 8)), " holds for all the values that were named above")
            links = tuple(Link("<=", read(_value(rng, size // 2)), note * n) for n in range(2))
            blocks.append(Chain(read(_value(rng, size // 3)), links))
        elif number % 5 == 1:
            cases = (Case(read(_condition(rng, 12)), {Sym("x"): read(_value(rng, 20))}),) * 2
            given, title = read(_condition(rng, 10)), ("on ", read(_value(rng, 9)))
            extras = {"title": title, "given": given, "cases": cases, "tag": str(number)}
            blocks.append(Result(f"r{number}", formula, Verdict.PROVED, **extras))
        elif number % 5 == 2:
            blocks.append(Paragraph(("We have ", formula, ", and so ", read(_value(rng, 8)), " is small.")))
        elif number % 20 == 3:
            blocks.append(Table((("Name",), ("Value",)) * 2, ((("first",), (read(_value(rng, 12)),)) * 2,)))
        else:
            blocks.append(Display((formula,), f"d{number}"))
    return Record("Long formulas", tuple(blocks))


def _condition(rng, size):
    if size < 6 or rng.random() < 0.5:
        left = rng.randint(1, max(1, size // 3))
        return f"{_value(rng, left)} {rng.choice(['==', '<=', '>', '!='])} {_value(rng, size - left)}"
    shapes = ["({}) and ({})", "({}) or ({})", "implies({}, {})", "iff({}, not ({}))", "exists(x, y, ({}) and ({}))"]
    return rng.choice(shapes).format(_condition(rng, size // 2), _condition(rng, size // 2))


def _value(rng, size):
    if size <= 1:
        return rng.choice(["x", "W", "m", "alpha", "Omega", "r1", "s_minus", "loss", "x[t-1]", "2", "1234567", "0.25"])
    shapes = ["{} + {}"] * 6 + ["{} - ({})"] * 2 + ["({})*({})"] * 4 + ["({})/({})"] * 2 + ["{}*{}"] * 2
    shapes += ["({})^2*{}", "sqrt({}) + {}", "exp({})*abs({})", "Cov({}, {})", "sum({}, k, 0, n) + {}"]
    shapes += ["integral({}, x, 0, 1) + E({})", "max({}, {})", "derivative({}, x, x)*{}"]
    if size < 24:
        shapes += ["({})^({})", "binomial({}, {})", "det([[{}, 1], [0, {}]])", "product({}, k, 1, {})"]
    left = rng.randint(1, size - 1)
    return rng.choice(shapes).format(_value(rng, left), _value(rng, size - left))
