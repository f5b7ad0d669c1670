"""Running text, with its formulas and mentions, in each markup language. Strings always stay text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping

from symgum.proof.record import Prose, Ref
from symgum.report.latex_text import escaped
from symgum.report.references import Target, Targets
from symgum.report.wording import NumberedRef, spoken
from symgum.syntax.latex_printer import latex
from symgum.syntax.line_breaking import breakable

_SCREEN_COLUMN = 40.0
_PLAIN_TAG = re.compile(r"[A-Za-z0-9.' -]+")
# What \text{...} may hold in every renderer, and how the rest is spelled in mathematics.
_SAFE_RUN = re.compile(r"((?:[^\W_]|[ .,;:!?()\[\]/'=+*-])+)")
_IN_MATHEMATICS = {
    **{mark: "\\" + mark for mark in "%&_#${}"},
    **{
        "\\": r"\backslash ",
        "<": "{<}",
        ">": "{>}",
        "|": r"\vert ",
        "~": r"{\sim}",
        "^": r"{\wedge}",
        "`": r"\text{'}",
    },
}


class Markup(ABC):
    """`present` holds the labels that this file defines; any other is mentioned without a link."""

    def __init__(
        self, notation: Mapping[str, str], targets: Targets, present: Collection[str], prefix: str, column: float
    ) -> None:
        self.notation, self.targets, self.present, self.prefix = notation, targets, present, prefix
        self.column = column if isinstance(self, Latex) else _SCREEN_COLUMN

    @abstractmethod
    def text(self, text: str) -> str: ...

    @abstractmethod
    def inline(self, tex: str, width: float) -> str: ...

    @abstractmethod
    def link(self, shown: str, label: str) -> str: ...

    def display(self, tex: str) -> str:
        return tex

    def anchor(self, label: str) -> str:
        return self.prefix + re.sub(r"[^A-Za-z0-9:._-]", lambda found: f"-{ord(found[0]):x}-", label)

    def prose(self, text: Prose, width: float | None = None, linked: bool = True) -> str:
        shown = []
        for part in spoken(text):
            if isinstance(part, str):
                shown.append(self.text(re.sub(r"[^\S\xa0]+", " ", part)))
            elif isinstance(part, Ref):
                shown.append(self.mention(part, linked and part.label in self.present))
            else:
                shown.append(self.inline(latex(part, self.notation), width or self.column))
        return "".join(shown).strip(" ")

    def target(self, ref: Ref) -> Target:
        target = self.targets[ref.label]
        return target._replace(tag=None) if isinstance(ref, NumberedRef) else target

    def tag(self, tag: str) -> str:
        return tag if _PLAIN_TAG.fullmatch(tag) else self.inline(tag.strip("$"), self.column)

    def mention(self, ref: Ref, linked: bool) -> str:
        target = self.target(ref)
        shown = f"({self.tag(target.tag)})" if target.tag else self.text(target.name)
        return self.link(shown, ref.label) if linked else shown

    def note(self, text: Prose) -> str:
        """Prose as mathematics, to stand in a display."""
        shown = []
        for part in spoken(text):
            if isinstance(part, str):
                runs = enumerate(_SAFE_RUN.split(re.sub(r"\s+", " ", part)))
                shown += [self.words_in_math(run) if n % 2 else self.marks_in_math(run) for n, run in runs if run]
            else:
                shown.append(self.mention_in_math(part) if isinstance(part, Ref) else latex(part, self.notation))
        return re.sub(r"(?:\\text\{[^{}\\]*\}){2,}", lambda run: run[0].replace("}\\text{", ""), "".join(shown))

    def words_in_math(self, words: str) -> str:
        return rf"\text{{{words}}}"

    def marks_in_math(self, marks: str) -> str:
        return "".join(_IN_MATHEMATICS.get(mark) or self.words_in_math(mark) for mark in marks)

    def mention_in_math(self, ref: Ref) -> str:
        target = self.target(ref)
        return self.tag_in_math(target.tag) if target.tag else self.note((target.name,))

    def tag_in_math(self, tag: str) -> str:
        return rf"\text{{({tag})}}" if _PLAIN_TAG.fullmatch(tag) else f"({{{tag.strip('$')}}})"


class Latex(Markup):
    def text(self, text: str) -> str:
        return escaped(text)

    def inline(self, tex: str, width: float) -> str:
        return f"${breakable(tex, width) or '{}'}$"

    def link(self, shown: str, label: str) -> str:
        return rf"\ref{{{self.anchor(label)}}}"

    def equation_anchor(self, label: str) -> str:
        """A result's own label gives its number, so its tag needs a second one."""
        return self.anchor(label) + (":eq" if self.targets[label].noun else "")

    def mention(self, ref: Ref, linked: bool) -> str:
        target = self.target(ref)
        if not linked:
            return super().mention(ref, linked)
        if target.tag or not target.noun:
            return rf"\eqref{{{self.equation_anchor(ref.label)}}}"
        return f"{self.text(target.noun)}~{self.link(target.number, ref.label)}"

    def words_in_math(self, words: str) -> str:
        pieces = [words] if words.isascii() else re.findall(r"\S{1,6}\s*|\s+", words)
        return "".join(rf"\text{{{piece if piece.isascii() else escaped(piece)}}}" for piece in pieces)

    def mention_in_math(self, ref: Ref) -> str:
        if self.target(ref).tag or ref.label not in self.present:
            return super().mention_in_math(ref)
        return rf"\text{{{self.mention(ref, True)}}}"


class Pandoc(Markup):
    def text(self, text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|#$&~^@{}]|(?<=-)-|(?<=\.)\.", r"\\\g<0>", text)

    def prose(self, text: Prose, width: float | None = None, linked: bool = True) -> str:
        shown = super().prose(text, width, linked)
        # At the start of a line these would open a list, a rule or a block.
        return re.sub(r"^([0-9]+|\(?\w{1,4})?((?(1)[.)](?= |$)|[-+=:%]))", r"\1\\\2", shown)

    def inline(self, tex: str, width: float) -> str:
        return f"${self.display(tex)}$"

    def display(self, tex: str) -> str:
        """A bar would end a table's cell."""
        return " ".join(tex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}").replace("`", "'").split())

    def link(self, shown: str, label: str) -> str:
        return f"[{shown}](#{self.anchor(label)})"

    def anchor(self, label: str) -> str:
        return super().anchor(label).replace(":", "-")


class GitHub(Pandoc):
    def text(self, text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|#&~]", r"\\\g<0>", text).replace("$", "<span>$</span>")

    def inline(self, tex: str, width: float) -> str:
        return f"$`{self.display(tex)}`$"

    def display(self, tex: str) -> str:
        return super().display(re.sub(r"\\operatorname\*?", r"\\mathrm", tex))

    def mention(self, ref: Ref, linked: bool) -> str:
        tag = self.target(ref).tag  # GitHub renders no mathematics inside a link
        return super().mention(ref, linked and (tag is None or bool(_PLAIN_TAG.fullmatch(tag))))
