"""Builds the atoms of a formula. What only changes the look (spaces, sizes, colours, braces) is dropped here."""

import re
from functools import lru_cache
from itertools import takewhile

from symgum import limits
from symgum.errors import LimitError
from symgum.syntax.latex_tokens import Token, tokens
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.atoms import (
    COMMAND,
    FENCE,
    GRID,
    LETTER,
    NUMBER,
    SIGN,
    WORD,
    Atom,
    Row,
    fail,
    has,
    paired,
    source,
)

DEPTH = limits.NESTING // 2  # each level takes several Python frames
_MOST_PRIMES = 9
_WIDE = (r"\quad", r"\qquad")
_INFIX = known.SEPARATORS | known.CONNECTIVES | known.SIGNS | known.TIMES
_VALUE_ENDS = ("", ")", "]")
_SCRIPTS = ("^", "_", "'")
_ACCENTED = re.compile(r"((?:\\(?:" + "|".join(sorted(a[1:] for a in known.ACCENTS)) + r")\{)*)(.*)")
_UPRIGHT = re.compile(r"(?:[a-zA-Z0-9. *'-]|\\[_,; !])+")
_LABELLED_BRACE = re.compile(r"\\\w+\{(?:[^{}]|\{[^{}]*\})*\}\{\\(?:under|over)brace")
_CONNECTIVES = {"and": r"\land", "or": r"\lor"}
_SPLIT_WORDS = {
    ("arg", "min"): "argmin",
    ("arg", "max"): "argmax",
    (r"\mathbb{V}", "ar"): "Var",
    (r"\mathbb{C}", "ov"): "Cov",
}
_IN_LAW = re.compile(r"(?:\\[a-z]+)?[{ ]*(?:[dDL]|law|dist)[} ]*")
_NEGATED = {"=": r"\neq", r"\in": r"\notin"}
_FENCE_COMMANDS = {r"\abs": "|", r"\norm": r"\|"}


@lru_cache(maxsize=20_000)
def scan(text: str) -> Row:
    """The atoms of the formula, without the punctuation of the sentence around it."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise LimitError(f"the formula is longer than {limits.FORMULA_CHARACTERS:,} characters", "split it")
    scanner = _Scanner(text)
    flat = scanner.flat(("",))
    while flat and flat[-1].sign in (",", ".", ";") and not flat[-1].side:
        flat.pop()
    return scanner.paired(flat)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.rest = [Token("", len(text)), *reversed(tokens(text))]
        if len(self.rest) > limits.LATEX_TOKENS:
            raise LimitError(f"the formula has more than {limits.LATEX_TOKENS:,} tokens", "split it")
        self.depth = 0

    def paired(self, flat: list[Atom]) -> Row:
        return paired(flat, DEPTH - self.depth)

    def take(self, text: str) -> bool:
        if found := self.rest[-1].text == text:
            self.rest.pop()
        return found

    def flat(self, ends: tuple[str, ...]) -> list[Atom]:
        """The atoms up to one of `ends`, which is left in place."""
        row: list[Atom] = []
        rest, spaced = self.rest, False
        while (text := rest[-1].text) not in ends:
            token = rest.pop()
            if text.isalpha() and text.isascii():
                row.append(Atom(LETTER, text, token.start))
                row[-1].spaced, spaced = spaced, False
                if len(row) > 2 and (word := _SPLIT_WORDS.get((row[-3].text, row[-2].text + text))):
                    row[-3:] = [row[-3].renamed(WORD, word)]
            elif text in known.SPACES:
                spaced = True
                # A wide gap within a line sets two formulas apart, and never two factors.
                if text in _WIDE and row and row[-1].sign in _VALUE_ENDS and self.starts_value(token):
                    row.append(Atom(SIGN, ",", token.start))
            elif text == "\\\\" and self.starts_statement(row):
                row.append(Atom(SIGN, ";", token.start))
            elif text in _SCRIPTS:
                self.script(row, token)
            elif text in known.FONT_SWITCHES:
                row += self.nested(token, ends, known.FONT_SWITCHES[text])
            elif text in (r"\over", r"\choose"):
                parts = (self.paired(row), self.paired(self.nested(token, ends)))
                return [Atom(COMMAND, r"\frac" if text == r"\over" else r"\binom", token.start, parts)]
            elif text not in known.UNSEEN and (new := self.atoms(token, row[-1] if row else None)):
                new[0].spaced, spaced = spaced, False
                row += new
                if len(row) > 1 and not row[-2].scripted and (word := _SPLIT_WORDS.get((row[-2].text, row[-1].text))):
                    row[-2:] = [row[-2].renamed(WORD, word)]
        return row

    def starts_value(self, gap: Token) -> bool:
        following = self.rest[-1].text
        starts = following[:1].isalnum() or following in known.LETTERS or following == "("
        return starts and not self.text[max(gap.start - 20, 0) : gap.start].count("\\\\")

    def starts_statement(self, row: list[Atom]) -> bool:
        """Whether the next line has a relation and a left side of its own, so that it goes on with no product."""
        if not has(row, known.COMPARISONS):
            return False
        line = takewhile(lambda token: token.text != "\\\\", reversed(self.rest))
        first, *others = [text for text, _ in line if text not in known.UNSEEN and text not in known.SPACES] or [""]
        goes_on = first in _INFIX or row[-1].sign in _INFIX
        return not goes_on and not known.COMPARISONS.isdisjoint(others)

    def deepen(self, token: Token) -> None:
        self.depth += 1
        if self.depth > DEPTH:
            raise LimitError(f"nested more than {DEPTH} deep", "name the inner parts", column=token.start + 1)

    def nested(self, token: Token, ends: tuple[str, ...], font: str = "") -> list[Atom]:
        self.deepen(token)
        row = self.flat(ends)
        self.depth -= 1
        return _in_font(row, font) if font else row

    def argument(self, owner: Token) -> list[Atom]:
        """One group, or one token with its own arguments."""
        while self.rest[-1].text in known.SPACES:
            self.rest.pop()
        if self.rest[-1].text in ("", "}", "&", "\\\\", *_SCRIPTS):
            fail(f"{owner.text} lacks an argument", owner.start)
        token = self.rest.pop()
        if token.text == "{":
            return self.group(token)
        if token.text[0].isdigit() and len(token.text) > 1:
            if token.text[1] in ".0":  # as in x^0.5 and \sqrt10
                fail(f"{owner.text} takes only the first digit of {token.text}", owner.start, "add braces")
            self.rest.append(Token(token.text[1:], token.start + 1))
            token = Token(token.text[0], token.start)
        self.deepen(token)
        row = self.atoms(token, None)
        self.depth -= 1
        return row

    def row(self, owner: Token) -> Row:
        return self.paired(self.argument(owner))

    def group(self, opener: Token) -> list[Atom]:
        row = self.nested(opener, ("}", ""))
        if not self.take("}"):
            fail("{ is never closed", opener.start)
        return row

    def verbatim(self, owner: Token) -> str:
        """The text of an argument that is not a formula."""
        self.take("*")
        if not self.rest[-1].text:
            fail(f"{owner.text} lacks an argument", owner.start)
        if (opener := self.rest.pop()).text != "{":
            return opener.text
        depth = 1
        while depth:
            if not (token := self.rest.pop()).text:
                fail("{ is never closed", opener.start)
            depth += (token.text == "{") - (token.text == "}")
        return self.text[opener.start + 1 : token.start]

    def option(self, owner: Token) -> Row:
        if not self.take("["):
            return ()
        row = self.nested(owner, ("]", ""))
        if not self.take("]"):
            fail("[ is never closed", owner.start)
        return self.paired(row)

    def script(self, row: list[Atom], token: Token) -> None:
        if not row:
            fail(f"{token.text} has nothing before it", token.start)
        base = row[-1]
        if self.lacks_braces(base, token):
            fail(f"{token.text} takes only the first character after it", token.start, "add braces")
        script = [Atom(SIGN, r"\prime", token.start)] if token.text == "'" else self.row(token)
        if script and (base.sub if token.text == "_" else base.sup):
            fail("two scripts in the same place", token.start, "add braces")
        if token.text == "_":
            base.sub = script or base.sub
            return
        primes = next((n for n, atom in enumerate(script) if atom.sign != r"\prime"), len(script))
        base.primes += primes
        if primes and (base.sign in known.BIG_OPERATORS or base.text == "lim"):
            fail(f"a prime on {base.text} is not read", token.start)
        if base.primes > _MOST_PRIMES:
            fail(f"more than {_MOST_PRIMES} primes", token.start)
        base.sup = script[primes:] or base.sup

    def lacks_braces(self, base: Atom, script: Token) -> bool:
        """As in 2^12, a_12 and x^-1, which TeX does not show as they are meant."""
        written = self.text[script.start : script.start + 3]
        if base.form is NUMBER or base.text == "e":
            return bool(re.fullmatch(r"\^(\d\d|-\w)", written))
        return bool(re.fullmatch(r"\^-\d", written) or (base.form is LETTER and re.fullmatch(r"_\d\d", written)))

    def braced(self, row: list[Atom], token: Token, before: Atom | None) -> list[Atom]:
        """Braces do not show, so they group only an argument, a divisor, or a base that has a script already."""
        if before and (before.sign == "/" or before.text in known.ELEMENTARY):
            inside = self.paired(row)
            if len(inside) > 1:
                return [Atom(FENCE, "{", token.start, (inside,), "}")]
            row = list(inside)
        if row and self.rest[-1].text in _SCRIPTS and (len(row) > 1 or row[0].scripted):
            row = list(self.paired(row))
            if has(row, known.SIGNS):
                fail("a script on a sum in braces, which do not show", token.start, "use brackets")
            if row and (row[-1].sub if self.rest[-1].text == "_" else row[-1].sup):
                row[-1] = Atom(FENCE, "{", token.start, ([row[-1]],), "}")
        return row

    def atoms(self, token: Token, before: Atom | None) -> list[Atom]:
        text, start = token
        if text in known.SYMBOLS and text != r"\not":
            return [Atom(SIGN, text, start)]
        if text in known.LETTERS or (text.isascii() and text.isalpha()):
            return [Atom(LETTER, text, start)]
        if text[-1:].isdigit() and text.isascii() and text[0] != "\\":
            return [Atom(NUMBER, re.sub(r"[^0-9.]", "", text), start)]
        if text == "{":
            return self.braced(self.group(token), token, before)
        if text in (r"\frac", r"\binom"):
            return [Atom(COMMAND, text, start, (self.row(token), self.row(token)))]
        if text in (r"\left", r"\right") or text in known.SIZES or text in known.SIDED_BARS:
            return [self.bracket(token)]
        if text in known.FONTS or text == r"\textbf":
            return self.braced(self.lettering(token), token, None)
        if text in known.WORD_COMMANDS:
            return [Atom(WORD, text[1:], start)]
        if text in known.ACCENTS:
            return [_accented(token, self.row(token))]
        if text == r"\sqrt":
            degree = self.option(token)
            return [Atom(COMMAND, text, start, (self.radicand(token), *([degree] if degree else [])))]
        return self.rare(token, before)

    def rare(self, token: Token, before: Atom | None) -> list[Atom]:
        text, start = token
        if text == r"\text":
            return self.words(token)
        if text == r"\begin":
            return self.environment(token)
        if text in known.UNSEEN_WITH_ARGUMENT:
            self.option(token)
            self.verbatim(token)
            return []
        if text in known.WRAPPERS:
            for _ in range(known.WRAPPERS[text]):
                self.verbatim(token)
            inside = self.argument(token)
            while text in known.BRACES and (self.take("_") or self.take("^")):
                if self.rest[-1].text in known.FONTS or self.rest[-1].text == r"\text":
                    self.rest.pop()
                self.verbatim(token)
            return self.braced(inside, token, before)
        if text in (r"\overset", r"\underset", r"\stackrel"):
            return self.stacked(token)
        if text in known.LETTER_COMMANDS:
            return [Atom(LETTER, known.LETTER_COMMANDS[text], start)]
        if text in _FENCE_COMMANDS:
            self.take("*")
            return [Atom(FENCE, _FENCE_COMMANDS[text], start, (self.row(token),), _FENCE_COMMANDS[text])]
        if text == r"\not" and self.rest[-1].text in _NEGATED:
            return [Atom(SIGN, _NEGATED[self.rest.pop().text], start)]
        if text in ("%", r"\_"):
            return [Atom(SIGN, "\\" + text[-1], start)]
        if text[:1] == "\\" and text[1:].isalpha() and text != r"\end":
            fail(f"unknown command {text}", start, "if it is a macro, give its definition")
        fail(f"unexpected {text}" if text else "the formula ends too soon", start)

    def radicand(self, token: Token) -> Row:
        if self.text[token.start] != "√" or self.rest[-1].text == "{":
            return self.row(token)
        if self.rest[-1].text == "(":
            fail("the reach of √ is not read", token.start, r"write \sqrt{...}")
        return self.atoms(self.rest.pop(), None)

    def bracket(self, token: Token) -> Atom:
        text, side = token.text, 0
        if text not in known.SIDED_BARS:
            side = known.LEFT if text.endswith(("left", "l")) else known.RIGHT if text.endswith(("right", "r")) else 0
            if not self.rest[-1].text:
                fail(f"{text} lacks its bracket", token.start)
            text = self.rest.pop().text
            if text[0] == "." and len(text) > 1:  # `\right.5`
                self.rest.append(Token(text[1:], token.start))
                text = "."
            text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        text, own_side = known.SIDED_BARS.get(text, (text, 0))
        if text not in known.SYMBOLS:
            fail(f"{text} is not a bracket", token.start)
        atom = Atom(SIGN, text, token.start)
        atom.side = side or own_side
        return atom

    def lettering(self, token: Token) -> list[Atom]:
        self.take("*")
        font = r"\mathbf" if token.text == r"\textbf" else token.text
        if font in (r"\mathrm", r"\mathit", r"\mathsf") and self.rest[-1].text == "{":
            start = self.rest[-1].start + 1
            found = _UPRIGHT.match(self.text, start)
            if found and self.text.startswith("}", found.end()) and re.search("[a-zA-Z].|.[a-zA-Z]", found[0].strip()):
                return _word(self.verbatim(token), token.start)
        return _in_font(self.argument(token), font)

    def words(self, token: Token) -> list[Atom]:
        text = self.verbatim(token).strip()
        if "$" in text or "#" in text or r"\(" in text:
            fail("a formula inside text", token.start, "end the text before it")
        if text in known.WORD_COMMANDS:
            return [Atom(WORD, text[1:], token.start)]
        if text in (",", ".", ";"):
            return [Atom(SIGN, text, token.start)]
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
            return [Atom(NUMBER, text, token.start)]
        return _word(text, token.start)

    def stacked(self, token: Token) -> list[Atom]:
        if _LABELLED_BRACE.match(self.text, token.start):
            self.verbatim(token)
            return self.argument(token)
        if token.text == r"\underset":
            below, base = self.row(token), self.argument(token)
            if len(base) == 1 and (base[0].form is WORD or base[0].sign in known.BIG_OPERATORS):
                base[0].sub = below
                return base
        else:
            label, base = self.verbatim(token), self.argument(token)
            if _IN_LAW.fullmatch(label) and has(base, ("=",)):
                fail("equality in distribution is not read", token.start)
        if len(base) != 1 or base[0].sign not in known.COMPARISONS | known.CONNECTIVES:
            fail(f"{token.text} is read only on a relation", token.start)
        return base

    def environment(self, token: Token) -> list[Atom]:
        name = self.verbatim(token).rstrip("*")
        if name not in known.GRIDS and name not in known.LAYOUTS:
            fail(f"the environment {name} is not read", token.start)
        if name == "array":
            self.option(token)
            self.verbatim(token)
        cells: list[list[list[Atom]]] = [[]]
        ends = (r"\end", "") if name in known.LAYOUTS else ("&", "\\\\", r"\end", "")
        while True:
            cells[-1].append(self.nested(token, ends))
            if self.take("\\\\"):
                cells.append([])
            elif not self.take("&"):
                break
        if not self.take(r"\end") or self.verbatim(token).rstrip("*") != name:
            fail(f"the environment {name} is never closed", token.start)
        if name in known.LAYOUTS:
            return cells[0][0]
        rows = [row for row in cells if any(row)]
        if not rows:
            fail("an empty matrix", token.start)
        grid = Atom(GRID, known.GRIDS[name], token.start, tuple(self.paired(cell) for row in rows for cell in row))
        grid.columns = tuple(map(len, rows))
        return [grid]


def _word(text: str, start: int) -> list[Atom]:
    text = " ".join(re.sub(r"\\[,;! ]|~", " ", text).split())
    if text.replace(" ", "") in known.EXTREMA:
        text = text.replace(" ", "")
    if (connective := text.lstrip(", ")) in _CONNECTIVES:
        return [Atom(SIGN, _CONNECTIVES[connective], start)]
    if len(text) == 1 and text.isalpha():
        return [Atom(LETTER, rf"\mathrm{{{text}}}", start)]
    if text.startswith("\\") or text in known.SYMBOLS or text in ("{", "}"):
        fail(f"{text} is not read as text", start)
    return [Atom(WORD, text, start)] if text else []


def _in_font(row: list[Atom], font: str) -> list[Atom]:
    if len(row) > 1 and all(atom.form is LETTER and len(atom.text) == 1 and not atom.scripted for atom in row):
        word = "".join(atom.text for atom in row)
        if font != r"\mathbf" or (len(word) > 2 and word[1:].islower()):
            return _word(word, row[0].start)
    for n, atom in enumerate(row):
        if atom.form is LETTER or (font in (r"\mathbf", r"\mathbb") and atom.text in ("0", "1")):
            accents = _ACCENTED.fullmatch(atom.text)
            opening = accents[1] if accents else ""
            letter = atom.text[len(opening) : len(atom.text) - opening.count("{")]
            is_greek = letter in known.LETTERS
            if font == r"\mathit" or font in letter or (is_greek and font == r"\mathrm") or "boldsymbol" in letter:
                continue
            shown = r"\boldsymbol" if font == r"\mathbf" and letter.startswith("\\") else font
            row[n] = atom.renamed(LETTER, f"{opening}{shown}{{{letter}}}" + "}" * opening.count("{"))
    return row


def _accented(token: Token, row: Row) -> Atom:
    """`\\hat{x_i}` is `\\hat{x}_i`, but `\\bar{x^2}` is not `\\bar{x}^2`."""
    if not row:
        fail(f"{token.text} lacks an argument", token.start)
    if len(row) == 1 and row[0].form in (LETTER, WORD) and not row[0].sup:
        atom = row[0].renamed(LETTER, f"{token.text}{{{source([row[0].with_scripts()])}}}")
        atom.start = token.start
        return atom
    return Atom(COMMAND, token.text, token.start, (row,))
