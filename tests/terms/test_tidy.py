from symgum import plain
from symgum.terms import ONE, ZERO, Sym
from symgum.terms.tidy import product, shifted, total, unsigned

a, b, c = map(Sym, "abc")


def test_terms_are_built_as_a_person_writes_them():
    assert [plain(shifted(a, steps)) for steps in (-2, 0, 1)] == ["a - 2", "a", "a + 1"]
    assert [plain(product(*f)) for f in ((-a, ONE, b * c), (-a, -b), (a, ZERO), ())] == ["-a*b*c", "a*b", "0", "1"]
    assert total([a + b, ZERO, c]).terms == (a, b, c)
    assert unsigned(-a) == unsigned(a) == a
