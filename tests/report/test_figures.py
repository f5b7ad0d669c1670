from dataclasses import replace
from io import BytesIO

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from symgum.proof.drawings import Dot, PlaneSets, Shape, Stroke
from symgum.report.figures import draw, label
from symgum.terms import Sym

ORANGE, LIGHT, DARK = "#e8710a", "#d6e6f4", "#7fa9d1"


def pixels(drawing):
    return imread(BytesIO(draw(drawing, ["png"], {})["png"]))[..., :3]


def count(image, colour):
    return int(np.sum(np.abs(image - to_rgb(colour)).max(axis=-1) < 0.02))


def test_areas_are_painted_in_proportion(plane_sets):
    image = pixels(plane_sets)
    assert 5.5 < count(image, LIGHT) / count(image, DARK) < 8  # 3.5 against 0.5, less the lines


def test_a_shared_line_shows_every_set(plane_sets):
    outside_the_square = pixels(plane_sets)[:-150, 160:170]
    assert all(count(outside_the_square, colour) for colour in (ORANGE, LIGHT, DARK))


def test_open_and_closed_ends_differ_on_a_line():
    def interval(included):
        shape = Shape("I", (), (Stroke(((0, 0), (1, 0)), True, True),), (Dot((1, 0), included),))
        return PlaneSets(Sym("u"), None, (-1, 2, 0, 0), (shape,))

    assert pixels(interval(True)).sum() < pixels(interval(False)).sum()


def test_a_pdf_embeds_no_font_even_with_nothing_to_draw(plane_sets):
    assert b"/Type3" not in draw(replace(plane_sets, shapes=()), ["pdf"], {})["pdf"]


def test_notation_that_matplotlib_cannot_set_falls_back_to_the_name():
    assert (label(Sym("eta")), label(Sym("eta"), {"eta": r"\mine"})) == (r"$\eta$", "eta")
