"""The chains of a document in order, each with what the text around it says about its role and its scope."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from symgum.documents import wording
from symgum.documents.chains import Chain, chains
from symgum.documents.clauses import FORMULA, RANGE, Clause, Clauses
from symgum.documents.pieces import Boundary, Directive, Math, Piece
from symgum.documents.tokens import Place, Problem, source, tokenize

_KINDS = ("matrix", "function", "random", "complex")
_CONCLUDES = re.compile(r"\b(then|we have|it holds|show that|prove that)\b")
_SUPPOSES = re.compile(r"\b(let|given|suppose|assume|assuming|consider|where|with|define|if)\b")
_PASSING = re.compile(r"\b(if|when|whenever|case|for|at|unless|setting|otherwise)\b(?! (all|any|every|each)\b)[^,;]*$")
_DENIES = re.compile(
    r"\b(wrong\w*|false\w*|incorrect\w*|mistake\w*|erroneous\w*|contradiction|whether|tempting)\b"
    r"|(\bnot|\bnever|\bcannot|n't)\W+(\w+\W+){0,4}$"
)
_LOOKS_BACK = re.compile(r"\W*(where|with|since|because|using|here|for|as|in which|provided|given|assuming)\b")
_IMPOSES = re.compile(
    r"\b(solv\w+|set|sett\w+|equat(e|ing)|requir\w+|if|iff|when|suppos\w+|assum\w+|conditions?|constraints?|"
    r"satisf\w+|such that|subject to|must|want|need|impos\w+|symmetr\w+|definition|defined?)\b"
)
_DESCRIBES = re.compile(
    r"idempoten|project(ion|or)|orthogonal|orthonormal|unitary|binary|indicator|bernoulli|rademacher|symmetric|commut"
    r"|involut|one-hot|unit (vector|norm|length)|hat matrix|centering"
)
_LOOSENS = re.compile(
    r"\b(up to (\w+ ){0,3}(constants?|factors?|signs?|terms?)|to (first|second|leading) order|line to line"
    r"|(absorb|rescal|redefin|dropp?|ignor|neglect|omitt?)(e|es|s|ed|ing)?|by (symmetry|stationarity)"
    r"|at the (optimum|minimum|maximum)|in distribution|in binary|boolean|modulo|(?<!in )(?<![_\d] )bits)\b"
)
_VARIES = re.compile(r"_ (?:(?:be|is|as) an? (?:\w+ )?function of|depends on|varies with) $")
_LIMITS = re.compile(r"\b(for|if|when|whenever|on|provided)( that| all| any| every| each)?\s+(_,?\s+(and\s+)?)*$")
_RANGE = re.compile(r"^[^=]*(<|>|\\[lg]eq?\b|\\in )[^=]*$|= ?\d, .*dots")
_BALANCES = re.compile(
    r"(?s)(?!.*(repeat|iterat|updat)).*\b(solv|satisf|steady|stationar|fixed.point|equilibri|equation)"
)
_LISTED = re.compile(r"_(,?\s+(and\s+)?_)*$")
_NAME = re.compile(
    r"(?P<name>(?:\\(?:mathbf|bm|boldsymbol)\{)?\\?(?P<letter>[a-zA-Z])(?:(?<=\\.)[a-z]+)?\}?(?:_\w|_\{\w+\})?)"
    r"(?:(?P<call>\(\w\))|(?P<above>\^(?:[ijlt]|\{[ijlt]\})))?"
)
_RAISED = re.compile(r"(?:[ahw-zW]|\\theta)\^")
_COUNTS = re.compile(r"_-?th\b|\b(layer|sample|example|iterate|iteration)s?\b")
_COMMUTES = re.compile(r"(?<!not )(?<!n't )(?<!non-)\bcommut(e|es|ing)\b")
_EXPLAINS = re.compile(r"\b(since|because|as) _(\W+(and)?\W*_)* (is|are|has|have)\b")
_TWO_VALUES = re.compile(
    r"(.*?) \\(in .{0,14}(-1|0), ?\+?1 ?(\\right)?\\(}|rbrace)|sim .{0,15}(Ber|Rad))|(.*?) (=|\\in) (\\{)? ?\\pm ?1\b"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\beq)[.!?](?=\s|$)")
_REFERENCE = re.compile(r"ref\{([^{}]*)\}")


@dataclass
class Entry:
    """A chain. What it states is known to the entries whose numbers lie from `start` up to `end`.

    A `goal` is a theorem's conclusion, which its own proof may not use. An `imposed` chain follows words such as
    "solving" or "if", and a `denied` one words such as "not". An `ordered` one is a directive's assumption.
    """

    chain: Chain
    number: int
    display: int | None  # None in running text
    start: int
    end: int = sys.maxsize
    clause: Clause = field(default_factory=Clause)
    supposed: bool = False  # by a theorem, for its proof
    goal: bool = False
    imposed: bool = False
    denied: bool = False
    ordered: bool = False
    balances: bool = False  # the text calls it an equation or a fixed point, so it is no update
    limits: list[Chain] = field(default_factory=list)  # what its sentence says that it holds "for"
    cites: tuple[str, ...] = ()
    loosened: str = ""  # words beside it, such as "up to a constant", after which "=" need not mean an identity
    described: dict[str, Place] = field(default_factory=dict)  # what "since X is ..." says that it rests on
    proved_by: int | None = None  # the last entry of a goal's proof


@dataclass
class Outline:
    entries: list[Entry] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)
    declared: dict[str, list[str]] = field(default_factory=lambda: {kind: [] for kind in _KINDS})
    described: dict[str, Place] = field(default_factory=dict)  # symbols said to be of a kind with laws of its own
    said: dict[str, set[str]] = field(default_factory=dict)  # for each kind in `wording`, the names called so
    varying: list[tuple[str, str]] = field(default_factory=list)  # y and x, from "y depends on x"
    prose: list[str] = field(default_factory=list)  # in small letters
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def topics(self) -> set[str]:
        """What the prose speaks of, where that changes what notation means."""
        return wording.topics("\n".join(self.prose), "\n".join(self.formulas))


def outline(pieces: Iterable[Piece]) -> Outline:
    reader = _Outliner()
    for piece in pieces:
        match piece:
            case str():
                reader.prose(piece)
            case Math():
                reader.math(piece)
            case Directive():
                reader.directive(piece)
            case Boundary():
                reader.boundary(piece.kind)
            case Problem():
                reader.found.problems.append(piece)
    reader.boundary("section")
    reader.found.problems = list(dict.fromkeys(reader.found.problems))
    return reader.found


class _Outliner:
    def __init__(self) -> None:
        self.found = Outline()
        self.entries = self.found.entries
        self.sentence = ""  # so far, without its formulas
        self.mentioned: dict[str, Place] = {}  # the formulas of the sentence
        self.cites: list[str] = []
        self.block = ""
        self.concluding = self.skipping = self.follows_display = False
        self.displays = self.display_start = 0
        self.last: Chain | None = None
        self.passing: list[Entry] = []  # known until the next display ends
        self.local: list[Entry] = []  # known until the block ends; a theorem's last through its proof
        self.goals: list[Entry] = []
        self.clause_start = 0  # the first entry of the sentence, or of its part after a display
        self.limits: list[Chain] = []  # on what the rest of the sentence states
        self.clauses = Clauses()

    def prose(self, text: str) -> None:
        if self.follows_display and not self.sentence.strip() and re.match(r"\W*(?!Here|Where)[A-Z]", text):
            self.follows_display, self.limits = False, []  # a new sentence
        self.limits = [] if re.search(r"\\item|\n\s*\n\s*[A-Z]", text) else self.limits
        self.clauses.prose(text)
        lowered = text.lower()
        if (listed := _LISTED.search(self.sentence[-40:])) and (kinds := wording.kinds_after(lowered[:100])):
            self.declare(kinds, list(self.mentioned)[-listed[0].count("_") :])
        self.found.prose.append(lowered)
        self.cites += _REFERENCE.findall(text)
        *done, self.sentence = _SENTENCE_END.split(self.sentence[-300:] + re.sub(r"\]\([^)]*\)", "", lowered))
        if self.follows_display and (loosened := _LOOSENS.search(done[0] if done else self.sentence)):
            for entry in self.entries[self.display_start :]:
                entry.loosened = loosened[0]
        self.follows_display &= not done
        sentence = done[0] if done else self.sentence
        if self.mentioned and _DESCRIBES.search(sentence):
            self.found.described |= self.mentioned
            self.declare({"commuting"} if _COMMUTES.search(sentence) else set(), self.mentioned)
        if (raised := [name for name in self.mentioned if _RAISED.match(name)]) and _COUNTS.search(sentence):
            self.declare({"labelled"}, raised)
        if done:
            self.mentioned, self.limits, self.clause_start = {}, [], len(self.entries)
        if self.block == "theorem":
            self.concluding |= any(_CONCLUDES.search(part) for part in (*done, self.sentence))

    def declare(self, kinds: set[str], formulas: Iterable[str]) -> None:
        """As in "the matrices A and B", or "let z be complex"."""
        for found in filter(None, map(_NAME.fullmatch, formulas)):
            name, is_capital = found["name"], found["letter"].isupper()
            # What is said of f(x) or of x^i is not said of f or x.
            own = kinds & {"labelled"} if found["above"] else kinds - {"labelled"}
            own = own & {"named", "special"} if found["call"] else own
            for kind in own:
                self.found.said.setdefault(kind, set()).add(name)
            if "symmetric" in own and is_capital and found[0] in self.mentioned:
                stated = chains(tokenize(rf"{name}^\top = {name}", self.mentioned[name]))[0]
                self.describe(self.add(stated, None, len(self.entries)), looks_back=False)
            is_matrix = "matrix" in own and is_capital
            # Other capitals are random inside a moment anyway, unless they count, and may be variables outside it.
            is_random = "random" in own and (is_matrix or not is_capital or name in "KMNT")
            for kind, holds in (("matrix", is_matrix), ("random", is_random), ("complex", "complex" in own)):
                self.found.declared[kind] += [name] if holds else []

    def boundary(self, kind: str) -> None:
        if kind != "proof" and not (kind == "end" and self.block == "theorem"):
            self.close(self.local)
            for goal in self.goals:
                goal.start = len(self.entries)
                goal.proved_by = goal.start - 1 if self.block == "proof" else None
            self.goals = []
        elif kind == "end":
            for goal in self.goals:  # a proof that follows takes this back
                goal.start = len(self.entries)
        else:
            for goal in self.goals:
                goal.start = sys.maxsize
        self.close(self.passing)
        self.clauses.boundary()
        self.block = kind if kind not in ("end", "section") else ""
        self.sentence, self.concluding, self.follows_display = "", False, False
        self.limits, self.clause_start = [], len(self.entries)

    def close(self, entries: list[Entry]) -> None:
        for entry in entries:
            entry.end = min(entry.end, len(self.entries))
        entries.clear()

    def directive(self, directive: Directive) -> None:
        word, rest = [*directive.text.split(maxsplit=1), "", ""][:2]
        if word == "skip":
            self.skipping = True
        elif word in (*_KINDS, "constant") and (names := re.findall(r"(?:\{[^{}]*\}|[^\s,])+", rest)):
            if word == "constant":
                self.found.said.setdefault(word, set()).update(names)
            else:
                self.found.declared[word] += names
        elif word == "assume" and (stated := chains(tokenize(rest.replace("$", ""), directive.place))):
            self.found.formulas.append(rest.replace("$", ""))
            for chain in [part for main in stated for part in (main, *main.conditions)]:
                self.add(chain, None, len(self.entries)).ordered = True
        else:
            known = "assume FORMULA, skip, or matrix, function, random, complex or constant and NAMES"
            self.found.problems.append(Problem(directive.place, f"cannot follow `{directive.text}`; write {known}"))

    def add(self, chain: Chain, display: int | None, start: int) -> Entry:
        self.entries.append(entry := Entry(chain, len(self.entries), display, start, clause=self.clauses.current))
        if self.block:
            self.local.append(entry)
        return entry

    def math(self, math: Math) -> None:
        found = chains(math.tokens)
        if math.displayed and self.skipping and any(token.text.isalnum() for token in math.tokens):
            self.skipping = False
            return
        self.found.formulas += [part.latex for chain in found for part in (chain, *chain.conditions)]
        if not found:
            self.found.formulas.append(source(math.tokens))
        for chain in (part for main in found for part in (main, *main.conditions)):
            if two_valued := _TWO_VALUES.match(chain.latex):
                self.found.described[two_valued[1] or chain.sides[0]] = chain.relations[0].place
        if math.tokens and not math.displayed:
            subject = found[0].sides[0] if found else source(math.tokens)
            if self.mentioned and _VARIES.search(self.sentence[-40:]):
                self.found.varying.append((next(reversed(self.mentioned)), subject))
            self.mentioned.pop(subject, None)  # so that the latest comes last
            self.mentioned[subject] = math.tokens[0].place
            if _NAME.fullmatch(subject):
                self.declare(wording.kinds_before(self.sentence[-40:]) - ({"named"} if found else set()), [subject])
        looks_back = self.follows_display and bool(_LOOKS_BACK.match(self.sentence))
        start = len(self.entries)
        for chain in found:
            if math.displayed and not chain.sides[0] and self.last:
                chain.sides[0], chain.continued = self.last.sides[-1], True
            entry = self.add(chain, self.displays if math.displayed else None, len(self.entries))
            self.describe(entry, looks_back)
            if math.displayed and any(token.text == "distribution" for token in math.tokens[-12:]):
                entry.loosened = "in distribution"
        if math.displayed:
            self.close(self.passing)
            self.clauses.end(display=True)
            self.clause_start = len(self.entries)
            self.last = found[-1] if found else None
            self.displays, self.cites, self.mentioned = self.displays + 1, [], {}
            self.display_start = self.display_start if looks_back else start
            self.sentence, self.follows_display = "", True
        else:
            is_range = found and (_RANGE.search(found[0].latex) or _LIMITS.search(self.sentence[-60:]))
            self.clauses.current.text += RANGE if is_range else FORMULA
            self.sentence += "_"

    def describe(self, entry: Entry, looks_back: bool) -> None:
        sentence = self.sentence[-200:]
        entry.imposed, entry.denied = bool(_IMPOSES.search(sentence)), bool(_DENIES.search(sentence[-80:]))
        if entry.display is not None and (loosened := _LOOSENS.search(sentence)):
            entry.loosened = loosened[0]
        entry.balances, entry.limits = bool(_BALANCES.match(sentence)), list(self.limits)
        if entry.display is None and (limit := _LIMITS.search(sentence[-60:])):
            self.limit(entry, sentence[-60:][: limit.start()].rstrip(" \n,("), limit[0].count("_"))
        elif entry.display is None and _RANGE.search(entry.chain.latex) and re.search(r"_[\s,(]+$", sentence):
            self.limit(entry, "_", 0)
        entry.cites = (*self.cites[-8:], *(c for r in entry.chain.relations for c in _REFERENCE.findall(r.note)))
        if entry.display is not None and _EXPLAINS.search(sentence):
            entry.described = self.mentioned
        supposed = looks_back or (not self.concluding and bool(_SUPPOSES.search(sentence)))
        entry.supposed = supposed and self.block == "theorem"
        if self.block == "theorem" and not supposed:
            entry.goal, entry.start = True, sys.maxsize
            self.goals.append(self.local.pop())
        elif looks_back:
            entry.start = self.display_start
        if entry.display is None and self.block != "theorem" and _PASSING.search(sentence[-40:]):
            self.passing.append(entry)

    def limit(self, entry: Entry, before: str, skipped: int) -> None:
        """Straight after a formula, "for x > 0" is about that. Elsewhere it is about what follows."""
        if self.follows_display and not before:
            limited = self.entries[self.display_start : self.clause_start]
        else:
            limited = self.entries[self.clause_start : max(entry.number - skipped, 0)][-1:] * before.endswith("_")
        for known in limited:
            known.limits.append(entry.chain)
        self.limits += [] if limited else [entry.chain]
