"""A step is judged as its author means it, where the document shows that this differs from how it looks."""

import pytest

from symgum.documents.front import check

SLOPE = r"\frac{\partial}{\partial w}"


@pytest.fixture
def verdict(tmp_path):
    def verdict(text: str, step: str) -> str:
        (tmp_path / "paper.tex").write_text(rf"{text} \[ V = {step} \]", encoding="utf-8")
        last = check(tmp_path / "paper.tex").steps[-1]
        assert "failed" not in last.finding.reason
        return last.verdict

    return verdict


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Let $a = wx$.", SLOPE + "(a^2 + w) = 1"),
        ("Let $a = wx$ and $b = a + 1$.", SLOPE + "(bw) = b"),
        ("Let $wx = a$.", SLOPE + "(aw) = a"),
        (r"Let $\log a = wx$.", SLOPE + "(aw) = a"),
        ("Let $z_i = w x_i$.", SLOPE + r"\sum_{i=1}^n (z_i + w) = n"),
        ("Let $f(x) = wx$.", SLOPE + "(f(x) + w) = 1"),
        ("Let $r^2 = w^2 + y^2$.", SLOPE + "(rw) = r"),
        ("Let $w^2 + y^2 = 1$.", SLOPE + "(wy) = y"),
        ("Let $y$ be a function of $w$.", SLOPE + "(wy) = y"),
        ("Here $y$ depends on $w$.", SLOPE + "(wy) = y"),
        (r"Let $X \sim N(w, 1)$.", SLOPE + "(w + E[X]) = 1"),
        ("Let $y'' + y = 0$.", r"\frac{d}{dx}(xy) = y"),
        ("Let $p_2 = 1 - p_1$.", r"\frac{\partial}{\partial p_1}(p_1 + p_2) = 1"),
        ("Given $g(x)$,", r"\int_0^1 g x \, dx = g/2"),
        ("Let $u = x^2$.", r"\int_0^1 2ux \, dx = u"),
        ("Let $u = x_k^2$.", r"\sum_{k=1}^n u = nu"),
        ("Let $h = 1/n$.", r"\lim_{n \to \infty} (h + 1/n) = h"),
        (r"Suppose that $\theta$ is random.", r"E[\theta X] = \theta E[X]"),
        ("Let $N$ be a random variable.", r"E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i]"),
        ("Let $E[N] = 3$.", r"E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i]"),
        (r"Let $z \in \mathbb{C}$.", r"z^2 \ge 0"),
        (r"Let $z \in \mathbb{C}$.", r"\log e^z = z"),
        (r"Let $z, w \in \mathbb{C}$.", "(e^z)^w = e^{zw}"),
        (r"Let $x, y \in \mathbb{C}^n$.", r"\langle x, y \rangle = \langle y, x \rangle"),
        ("Let $z = x + iy$.", "|z|^2 = z^2"),
        ("For vectors $a$ and $b$,", r"a \times b = b \times a"),
        ("Let $P$ and $Q$ be linear operators.", "e^{P + Q} = e^P e^Q"),
        ("All logarithms have base 2.", r"\log e^x = x"),
        ("Brackets give the integer part.", "[x] + [y] = [x + y]"),
    ],
)
def test_what_the_document_says_takes_back_a_proof(verdict, text, step):
    assert (verdict("", step), verdict(text, step)) == ("proved", "open")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("", "E[a^2] = E[a]^2"),
        ("", r"\mathrm{Var}(2b + 1) = 0"),
        ("", r"\int_0^1 f \, dx = f"),
        ("", r"\int_0^1 u \, dv = u"),
        ("", "x^H y = y x^H"),
        ("", "(AB)^H = A^H B^H"),
        ("", r"A^\dagger B = B A^\dagger"),
        ("", r"|2\Sigma| = 2|\Sigma|"),
        ("", r"\frac{\partial}{\partial x_1}(x_1 - \bar{x}) = 1"),
        ("", r"\frac{\partial}{\partial w_1}(w_1 + f(w)) = 1"),
        ("", r"\Theta(n) - \Theta(n) = 0"),
        ("", "N(0, 1) + N(0, 1) = 2N(0, 1)"),
        ("", "1,500 + 1 = 501"),
        ("Money grows as $P e^{it}$.", "(1 + i)(1 - i) = 2"),
        (r"Let $u = e^{i\omega}$, with a current $i > 0$.", "i^2 R = -R"),
    ],
)
def test_no_proof_rests_on_a_doubtful_reading(verdict, text, step):
    assert verdict(text, step) not in ("proved", "numeric")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("Let $a = wx$.", SLOPE + "(a^2 + w) = 2wx^2 + 1"),
        ("Let $a = 2x$.", SLOPE + "(a^2 + w) = 1"),
        ("Let $a = wx$. Now let $a = x$.", SLOPE + "(aw) = a"),
        ("Let $f(w) = w^2$.", SLOPE + "(w f(x)) = f(x)"),
        ("Let $u = x^2$.", r"\int_0^1 (u + 1) \, dx = \int_0^1 u \, dx + 1"),
        (r"Let $m = \sum_{k=1}^n x_k$.", r"\sum_{k=1}^n m = nm"),
        (r"Let $X \sim N(w, 1)$.", SLOPE + "(X - w)^2 = 2(w - X)"),
        ("For a constant $c$,", r"\mathrm{Var}(c) + 2c = 2c"),
        ("Let $U = Q^H - Q^L$.", "(Q + P)(Q - P) = Q^2 - P^2"),
        ("Take the density $p(f)$.", r"\int_0^1 f x \, dx = f/2"),
        ("Let $m = E[x]$.", r"\int_0^1 m x \, dx = m/2"),
        ("", "E[aX + b] = aE[X] + E[b] = aE[X] + b"),
        ("", r"\gamma^H \gamma = \gamma^{H + 1}"),
        (r"Let $e^{it} = \cos t + i \sin t$.", "(1 + i)(1 - i) = 2"),
        ("Money grows as $P e^{it}$.", "(1 + i)^2 = 1 + 2i + i^2"),
        (r"Let $z \in \mathbb{C}$.", "(z + 1)^2 = z^2 + 2z + 1"),
        ("For vectors $a$ and $b$,", "2(a + b) = 2b + 2a"),
        ("All logarithms have base 2.", r"\log(2x) = \log x + \log 2"),
    ],
)
def test_a_step_that_is_right_either_way_is_still_proved(verdict, text, step):
    assert verdict(text, step) == "proved"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("", r"\mathrm{Var}(c) + 2c = 2c", r"\mathrm{Var}(c) + 2c = \mathrm{Var}(c) + 3c"),
        ("", r"2 \cdot 500 = 1.000", r"2 \cdot 500 = 1.100"),
        ("", r"2 \cdot 1.500 = 3000", r"2 \cdot 1.50 = 3000"),
        ("", r"350^\circ + 20^\circ = 10^\circ", r"350^\circ + 20^\circ = 20^\circ"),
        ("The angle is", r"\frac{3\pi}{2} + \pi = \frac{\pi}{2}", r"\frac{3\pi}{2} + \pi = \frac{7\pi}{2}"),
    ],
)
def test_a_custom_excuses_only_what_it_explains(verdict, text, right, wrong):
    assert (verdict(text, right), verdict(text, wrong)) == ("open", "refuted")


def test_only_angles_are_equal_after_a_whole_turn(verdict):
    assert verdict("The area is", r"3\pi + \pi = 2\pi") == "refuted"
