"""Each row of the tables in `readings/` is read as it says."""

import pytest

from tests.syntax.tables import answer, paragraphs

PARAGRAPHS = dict(paragraphs())


@pytest.mark.parametrize("heading", PARAGRAPHS)
def test_latex_is_read_as_its_table_says(heading):
    for question, expected in PARAGRAPHS[heading]:
        if (found := answer(question)) != expected:
            pytest.fail(f"{question}\nis read as\n    {found}\nand not as\n    {expected}")
