import pytest

from symgum import limits
from symgum.algebra.domain import defined
from symgum.algebra.ring import Ring, constant_value, factor, normal, primitive
from symgum.errors import LimitError, RuleError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_expr
from symgum.terms import Sym


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("(x + y)^2", "y^2 + 2*y*x + x*x"),
        ("(x^2 - 1)/(x - 1)", "1 + x"),
        ("u[n + 1 - 1]*exp(2*x)", "exp(x + x)*u[n]"),
        ("x^(3/2)", "sqrt(x)^3"),
        ("0.25*x", "x/4"),
        ("x^(n - n)", "1"),
    ],
)
def test_equal_terms_have_one_normal_form(first, second):
    assert normal(read_expr(first)) == normal(read_expr(second))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("-p^2*q + 1", "1 - p**2*q"), ("(v - u*w)/(r - r*w)", "(v - u*w)/(r*(1 - w))"), ("x^2/2 - x", "-x*(2 - x)/2")],
)
def test_factored_forms_equal_the_term_and_read_well(text, expected):
    found = factor(read_expr(text))
    assert normal(found) == normal(read_expr(expected))
    assert not plain(found).startswith("-")


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("x/x", "x != 0"),
        ("sqrt(1/x)", "x != 0 and 1/x >= 0"),
        ("log(x)^0", "x > 0"),
        ("x^(-1/2)", "x > 0"),
        ("0^0", "True"),
        ("1/0", "False"),
    ],
)
def test_domains(text, condition):
    assert plain(defined(read_expr(text))) == condition


def test_matrices_are_not_polynomials():
    p, q = Sym("P", shape=(2, 2)), Sym("Q", shape=(2, 2))
    with pytest.raises(RuleError):
        normal(p * q - q * p)


@pytest.mark.parametrize("text", ["9**9**9", "x**100000", "(a + b + c + d + e + f + g + h)**500"])
def test_huge_powers_are_refused(text):
    with pytest.raises(LimitError):
        normal(read_expr(text))


FORMS = """
y*x - x*y; 0; 0
x/(y - y) + (y - y)**-1; 0; 0
(x - x)**0 + (x - x)**2; 1; 1
1/(2*x + 1); 1/2/(x + 1/2); 1/(2*x + 1)
x**2/2 + 1; x**2/2 + 1; (x**2 + 2)/2
(1 - x)/2; 1/2 - x/2; (1 - x)/2
(x - y)*(x - z); ; (x - y)*(x - z)
sum(i + i, i, 1, 2); sum(i + i, i, 1, 2); sum(i + i, i, 1, 2)
-x**2 + 1; 1 - x**2; (1 - x)*(x + 1)
-x**3 - y + x*y; x*y - y - x**3; x*y - y - x**3
-x - 1; -1 - x; -(x + 1)
x - 1; x - 1; x - 1
(x - 1)*(y - 1); x*y - x - y + 1; (1 - x)*(1 - y)
-(x - 1)**2; 2*x - 1 - x**2; -(1 - x)**2
(x - 1)**3; x**3 - 3*x**2 + 3*x - 1; (x - 1)**3
-x/(y - z); (-x)/(y - z); x/(z - y)
-2*x/3; -2*x/3; -2*x/3
1/x + 1/(x*y) + 2/x; (3*y + 1)/(x*y); (3*y + 1)/(x*y)
1/(x*y) + 1/(x*z); (y + z)/(x*y*z); (y + z)/(x*y*z)
(x/y)/(2*z/x); x**2/2/(y*z); x**2/(2*y*z)
(x/2)**-2; 4/x**2; 4/x**2
x**(2/3)*y**(-1/2); (x**(1/3))**2/sqrt(y); (x**(1/3))**2/sqrt(y)
exp(z) + ab + z + x**y; z + ab + exp(z) + x**y; z + ab + exp(z) + x**y
(x + y + 1)*(y**2 + 1)*(y + 1)*x/x**2; ; (y + 1)*(y**2 + 1)*(x + y + 1)/x
"""


@pytest.mark.parametrize("line", FORMS.strip().splitlines())
def test_expanded_and_factored_forms(line):
    term, expanded, factored = line.split("; ")
    assert not expanded or plain(normal(read_expr(term))) == expanded
    assert plain(factor(read_expr(term))) == factored


def test_constants():
    values = {"1/2": 0.5, "(2*x + 2)/(x + 1)": 2, "x": None, "sqrt(4)": None}
    assert {text: constant_value(read_expr(text)) for text in values} == values


def test_the_atoms_of_a_ring():
    ring = Ring.over(read_expr("-y/x + (z + x)**2 + sqrt(x + 0)**3"), read_expr("trace([[2*1]]) + y**(1/2)"))
    assert list(map(plain, ring.atoms)) == ["y", "x", "z", "sqrt(x)", "trace([[2*1]])", "sqrt(y)"]
    assert ring.used(ring.ratio(read_expr("z*x + y - y"))[0]) == [Sym("x"), Sym("z")]
    assert Ring([]).used(Ring([]).one) == []
    top, bottom = ring.ratio(read_expr("(x*y + y)/(-2*x**2 - 2*x)"))
    assert (plain(ring.term(top)), plain(ring.term(bottom)), plain(ring.factored(top))) == ("-y/2", "x", "-y/2")
    assert [plain(ring.term(primitive(poly))) for poly in (top, 6 * bottom + 4, top + bottom / 3, 0 * top)] == [
        "-y",
        "3*x + 2",
        "2*x - 3*y",
        "0",
    ]


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        ("x**20", "x**21"),
        ("x**-20", "x**(1/21)"),
        ("(x**20)**10", "((x**17)**3)**4"),
        ("(x + y + z)**8", "(x + y + z)**9"),
        ("y + (x + 1)**20*(x + 2)**20", "(x + 1)**7*(y + 1)**7"),
        ("(x + 1)**4*(y + 1)**9", "(x + 1)**5*(y + 1)**8"),
        ("(x + x**2 + x**3 + x**4)**12", "(x + x**2 + x**3 + x**5)**12"),
        ("(1024*x)**10", "(2048*x)**10"),
        ("(512*x + 1)**10", "(1024*x + 1)**10"),
        ("((2**20*x)**2)**2", "(((2**20*x)**2)**2)**2"),
        ("(x + 1)**20*(x + 2)**20*(x + 3)**9", "(x + 1)**20*(x + 2)**20*(x + 3)**10"),
    ],
)
def test_the_limits_on_expanding(within, beyond, monkeypatch):
    for name, limit in (("EXPONENT", 20), ("POLYNOMIAL_TERMS", 50), ("NUMBER_BITS", 100)):
        monkeypatch.setattr(limits, name, limit)
    assert Ring.over(term := read_expr(within)).ratio(term)[0] != 0
    with pytest.raises(LimitError):
        Ring.over(term := read_expr(beyond)).ratio(term)


def test_cubing_again_and_again_is_refused():
    with pytest.raises(LimitError):
        normal(read_expr("(" * 12 + "2*x" + ")**3" * 12))


def test_like_fractions_cancel_before_denominators_multiply():
    left, right = (" + ".join(form.format(n) for n in range(40)) for form in ("1/(1 + 1/x{0})", "x{0}/(1 + x{0})"))
    assert constant_value(read_expr(f"({left}) - ({right})")) == 0
