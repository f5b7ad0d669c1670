"""Divides prose into clauses, and those into arguments. Only wording that is recognised in full is unconditional.

A condition can be put in endless ways, so none is looked for: a word that is not known here is taken to be one.
"""

import re
from dataclasses import dataclass

FORMULA, RANGE = " _ ", " @ "  # what stands in a clause for a formula, and for one that is read as a condition
_LEADS_ON = (
    "then|thus|hence|therefore|so|consequently|further(?:more)?|moreover|and|we(?:'ll)?|this|these|it|which|where"
    "|since|because|using|by|from|note|indeed|equivalently|in (?:this|that|which) case|(?:appl|multipl|simplif)ying"
    "|(?:substitut|plugg|insert|combin|differentiat|integrat|rearrang|expand|solv|divid|add|subtract|collect|complet"
    "|evaluat|tak|not|writ|rewrit|employ|invert|exponentiat|squar|summ|factor)ing"
)
_DEFINES = "let|define[sd]?|denote[sd]?|write|put|where"
_NEUTRAL = (
    f"{_LEADS_ON}|{_DEFINES}|consider|recall|finally|next|also|again|us|one|that|such|here|now|first|as|of|into|the"
    "|can|may|will|be|is|are|has|have|give[ns]?|yields?|gets?|obtain(?:s|ed)?|finds?|sees?|shows?|reads?|becomes?"
    "|equals?|follows?|implies|satisf(?:y|ies)|obeys?|solves?|leads?|leaves?|arrives? at|results? in|reduces?|checks?"
    "|(?:comput|calculat|deriv|deduc|evaluat|substitut|us|differentiat|rearrang|combin|observ|tak|conclud)e[sd]?"
    "|apply|plug|add|simplif(?:y|ies)|rewrite|(?:re)?written|express(?:ed)?|expand(?:ed)?|simply|i e|respectively"
    "|equations?|eqs?|definition|(?:in )?ref|in terms of|with respect to|together with|with this notation|(?<!^)to"
    "|(?<=solve )for|(?<=solving )for|[_@]|(?:with|suppose|assume)(?: that)? [_@]|for (?:all|any|every|each) [_@]"
    "|(?:for|if|when|whenever|on|provided) @"
)
# Prepositions, conjunctions and the like are a closed class. They end a noun phrase, whose other words are free.
_GRAMMAR = (
    "about|above|across|after|along|among|around|at|before|behind|below|between|beyond|during|except|for|in|inside"
    "|near|off|on|out|outside|over|past|through(?:out)?|to|towards?|under|until|up|upon|with(?:in|out)?|if|unless"
    "|when(?:ever)?|where(?:ver|as)?|while|once|provided|assuming|(?:al)?though|but|or|not|no|only|some|else|case"
    "|other(?:wise)?|general|would|were|the|an?|is|are|be|has|have|which|that|as|and|of"
)
_NOUN_PHRASE = rf"(?:the|its|their|our|this|these|both|of|(?<!^)an?) (?:(?!(?:{_GRAMMAR}) )[a-z][\w'-]* ){{1,5}}"
_PLAIN = re.compile(rf"(?:{_NOUN_PHRASE}|(?:{_NEUTRAL}) )*+")
_OPENS_ON = re.compile(rf"(?:{_LEADS_ON}) ")
_DEFINITION = re.compile(rf"\b(?:{_DEFINES}) ")
_TURNS = re.compile(r"@|\b(?:suppose|assume|consider|take|now let) ")
_CITATION = re.compile(r"\\\w*ref\{[^{}]*\}|:\w*ref:")
_MARKUP = re.compile(r"\\(?:label|cite\w*|[vh]space)\{[^{}]*\}|\\[a-z]+|<\w+>|\]\([^)]*\)")
_STOP = r"(?<!\b[a-zA-Z])(?<!\b[eE]q)(?<!\b[eE]qs)[.!?]\**(?=[\s}]|$)"
_END = re.compile(rf"{_STOP}|(\n\s*\n(?=.)|\\item\b|\\paragraph\b|\n *(?:[-*]|\d+[.)]) )")
_TITLE = re.compile(r"\A(?:\*?\{[^{}]*\}|\[[^\]]*\]|\W{1,5}$)")


def _words(text: str) -> str:
    text = _MARKUP.sub(" ", _CITATION.sub(" ref ", text.lower()))
    return "".join(f"{word} " for word in re.findall(r"[^\W\d_][\w'-]*|[_@]", text))


def is_plain(text: str) -> bool:
    return bool(_PLAIN.fullmatch(_words(text)))


@dataclass(eq=False)
class Clause:
    """A sentence, or its part up to a display. The clauses of one `argument` carry on from each other."""

    text: str = ""
    argument: int = 0
    plain: bool = True  # and so is the rest of its sentence
    free: bool = True  # nor is there a word before it in its paragraph that may be a condition
    defines: bool = False


class Clauses:
    """`current` is complete, and can be judged, only once it has been ended."""

    def __init__(self) -> None:
        self.current, self._last = Clause(), Clause()
        self._shown = False  # the last clause ended in a display, and its sentence goes on
        self._fresh = True  # a paragraph or an item starts

    def prose(self, text: str) -> None:
        if not self.current.text:
            text = _TITLE.sub("", text) if self._fresh else text
            self._shown &= not re.match(r"\W*(?!Here|Where)[A-Z]", text)
            text = text.lstrip() if self._shown else text
        for n, part in enumerate(_END.split(re.sub("[_@]", " ", text))):
            if n % 2:
                self.end(fresh=bool(part))
            else:
                self.current.text += part

    def end(self, fresh: bool = False, display: bool = False) -> None:
        clause, last, said = self.current, self._last, _words(self.current.text)
        plain, leads_on = bool(_PLAIN.fullmatch(said)), bool(_OPENS_ON.match(said))
        clause.defines = bool(_DEFINITION.search(said))
        if self._shown and not (display and leads_on):
            last.plain &= plain
        last.free &= plain or not said.startswith(("this ", "it "))  # as in "This holds only near zero."
        if not said or (self._shown and not display):
            clause.argument, clause.plain, clause.free = last.argument, last.plain and plain, last.free
        else:
            goes_on = self._shown or leads_on or (clause.defines and not self._fresh)
            clause.argument = last.argument + (not (plain and goes_on) or bool(_TURNS.search(said)))
            is_apart = self._fresh and (clause.defines or not leads_on)
            clause.plain, clause.free = plain, plain and (is_apart or (last.free and last.plain))
        if said or display:
            self._last, self._fresh = clause, False
        self.current, self._shown, self._fresh = Clause(), display, self._fresh or fresh

    def boundary(self) -> None:
        self.end(fresh=True)
        self._last = Clause(argument=self._last.argument + 1)
