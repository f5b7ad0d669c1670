import pytest

from symgum.algebra.blocks import block_of, bound_in, for_some, is_quantified, map_signs, signs_in, variables_in
from symgum.algebra.signs import Flag, negate

from .sign_formulas import X, node, spelled


def test_a_block_hides_its_variables_but_not_its_comparisons():
    formula = node("a > 0 and forall(y, y > c)")
    assert variables_in(formula) == {0, 2} and is_quantified(formula) and not is_quantified(node("a > 0"))
    assert len(list(signs_in(formula))) == 2
    assert spelled(map_signs(formula, negate)) == spelled(node("a <= 0 and forall(y, y <= c)"))
    with pytest.raises(TypeError):
        block_of(Flag("rain", True))


def test_bound_variables_are_found_at_any_depth():
    assert list(bound_in(node("a > 0 and forall(y, y > c or exists(z, w, z > y*w))"))) == [4, 5, 6]
    assert variables_in(True) == set()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a > 0", "v0 > 0"),
        ("a > 0 and x > 0 and x*b > 0", "(some [3]: (v1*v3 > 0 and v3 > 0) and v0 > 0)"),
        ("a > 0 or x > 0 or c*x > 0", "(some [2, 3]: v2*v3 > 0 or some [3]: v3 > 0 or v0 > 0)"),
    ],
)
def test_a_quantifier_covers_as_little_as_can_be(body, expected):
    assert spelled(for_some([X, 2, X], node(body))) == expected
