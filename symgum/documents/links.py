"""One relation of a chain, with what is assumed where it stands."""

from dataclasses import dataclass
from functools import cached_property

from symgum.documents.context import EQUALS, Context, Hypothesis
from symgum.documents.outline import Entry
from symgum.terms import Expr, Formula, Rel, free_symbols


@dataclass(frozen=True)
class Link:
    """The relation at this `position` in the entry's chain, read as `claim`."""

    context: Context
    entry: Entry
    position: int
    claim: Rel

    @property
    def in_chain(self) -> bool:
        """Whether more than two sides stand in line, as they do in a calculation and not in an equation."""
        return len(self.entry.chain.relations) > 1 or self.entry.chain.continued

    @property
    def opens(self) -> bool:
        return self.position == 0 and not self.entry.chain.continued

    @property
    def sides(self) -> list[str]:
        return self.entry.chain.sides[self.position : self.position + 2]

    @property
    def text(self) -> str:
        return " ".join(self.sides)

    @cached_property
    def stated(self) -> list[Hypothesis]:
        """What directives assume, and the conditions written beside the chain."""
        beside = [h for chain in self.entry.chain.conditions for h in self.context.hypotheses(chain)]
        symbols = free_symbols(self.claim)
        bearing = [h for h in beside if set(free_symbols(h.formula)) & set(symbols)]
        return self.context.ordered(self.entry, symbols) + bearing

    @cached_property
    def ranges(self) -> list[Hypothesis]:
        """What the text says of the other symbols' ranges."""
        settled = {symbol for hypothesis in self.stated for symbol in free_symbols(hypothesis.formula)}
        return self.context.ranges(self.entry, [s for s in free_symbols(self.claim) if s not in settled])

    @cached_property
    def assumptions(self) -> list[Formula]:
        return [hypothesis.formula for hypothesis in self.stated + self.ranges]

    def neighbour(self, step: int) -> Expr | None:
        """The side that an equals sign puts before (-1) or after (1) this link's two."""
        chain, position = self.entry.chain, self.position + step
        if 0 <= position < len(chain.relations) and chain.relations[position].op in EQUALS:
            term = self.context.term(chain.sides[position + (step > 0)])
            return term if isinstance(term, Expr) else None
        return None
