"""A file of any supported kind as pieces."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from symgum.documents.files import read_text
from symgum.documents.macros import Expander, Macro
from symgum.documents.markdown import markdown_pieces
from symgum.documents.pieces import Math, Piece, latex_pieces
from symgum.documents.tokens import Place, Problem, Token, tokenize
from symgum.errors import InputError

_LATEX, _MARKDOWN = (".tex", ".ltx", ".latex"), (".md", ".markdown", ".rmd", ".qmd")
_SOURCE = re.compile(r'(?<!\\)"source"\s*:\s*')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def read_macros(paths: Sequence[Path]) -> tuple[dict[str, Macro], list[Problem]]:
    macros: dict[str, Macro] = {}
    problems = []
    for path in paths:
        expander = Expander(path, macros)
        expander.expand(tokenize(read_text(path), Place(str(path), 1)))
        macros = expander.macros
        problems += expander.problems
    return macros, problems


def read_pieces(path: Path, macros: dict[str, Macro]) -> tuple[list[Piece], Expander]:
    suffix = path.suffix.lower()
    if suffix not in (*_LATEX, *_MARKDOWN, ".ipynb"):
        what = "it is a folder" if path.is_dir() else "it is not a kind of file that can be checked"
        raise InputError(what, "name .tex, .md, .Rmd, .qmd or .ipynb files", str(path))
    text, start, expander = read_text(path), Place(str(path), 1), Expander(path, macros)
    if suffix in _LATEX:
        pieces = latex_pieces(expander.expand(tokenize(text, start)))
    elif suffix in _MARKDOWN:
        pieces = markdown_pieces(text, start, expander)
    else:
        pieces = _notebook_pieces(text, str(path), expander)
    return [*pieces, *expander.problems], expander


def _notebook_pieces(text: str, file: str, expander: Expander) -> Iterator[Piece]:
    """Lines are those of the notebook's own file, as editors and diffs show it."""
    position, line = 0, 1
    for kind, parts in _cells(text, file):
        lines = []  # for each line of the cell, its line in the file
        for key in _SOURCE.finditer(text, position):
            if json.JSONDecoder().raw_decode(text, key.end())[0] in (parts, "".join(parts)):
                strings = _STRING.finditer(text, key.end())
                for part, string in zip(parts, strings, strict=False):
                    position, line = string.end(), line + text.count("\n", position, string.start())
                    lines += [line] * part.count("\n")
                break
        if kind == "markdown":
            lines.append(line)
            for piece in markdown_pieces("".join(parts), Place(file, 1), expander):
                yield _moved(piece, lines)
            yield "\n\n"
            yield from (_moved(problem, lines) for problem in expander.problems)
            expander.problems.clear()


def _cells(text: str, file: str) -> list[tuple[str, list[str]]]:
    try:
        cells = [(cell["cell_type"], cell.get("source", "")) for cell in json.loads(text)["cells"]]
        return [(kind, [parts] if isinstance(parts, str) else [p + "" for p in parts]) for kind, parts in cells]
    except json.JSONDecodeError as error:
        raise InputError(f"the notebook is not JSON: {error.msg}", "save it again", file, error.lineno) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("it is not a notebook of format 4", "save it again from Jupyter", file) from None


def _moved(piece: Piece, lines: Sequence[int]) -> Piece:
    def moved(place: Place) -> Place:
        return Place(place.file, lines[min(place.line, len(lines)) - 1])

    if isinstance(piece, Math):
        return Math([Token(token.text, moved(token.place)) for token in piece.tokens], piece.displayed)
    return type(piece)(moved(piece[0]), piece[1]) if isinstance(piece, tuple) else piece
