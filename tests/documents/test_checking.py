"""Verdicts on whole documents: context, scope, and when a step counts as an error."""

import pytest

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
