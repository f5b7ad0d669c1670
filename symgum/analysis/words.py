"""Polynomials in matrices that do not commute, and their reduction by equations (Bergman's diamond lemma)."""

from collections.abc import Iterable, Iterator

from symgum.algebra.ring import spelling
from symgum.analysis.context import Context
from symgum.analysis.quotients import tidy
from symgum.terms import ONE, ZERO, Call, Expr, Mul, Ne, Pow, sum_of

Word = tuple[Expr, ...]  # the empty word is the identity
Words = dict[Word, Expr]  # with nonzero coefficients
_MOST_RULES, _MOST_OVERLAPS, _LONGEST_OVERLAP, _MOST_WORK = 40, 150, 12, 20_000


def order(word: Word) -> tuple[int, list[tuple[int, str]]]:
    return len(word), [(len(spelling(letter)), spelling(letter)) for letter in word]


def has_equations(letter: Expr) -> bool:
    """They hold only where the letter is defined."""
    return isinstance(letter, Pow) or (isinstance(letter, Call) and letter.name == "exp")


def may_leave_a_sum(context: Context, letter: Expr) -> bool:
    """An empty sum of (x[i]*A)**-1 is defined though A is singular."""
    return not has_equations(letter) or context.is_defined(letter)


def collected(pairs: Iterable[tuple[Word, Expr]]) -> Words:
    groups: dict[Word, list[Expr]] = {}
    for word, coefficient in pairs:
        groups.setdefault(word, []).append(coefficient)
    return {word: total for word, parts in groups.items() if (total := tidy(sum_of(parts))) != ZERO}


def framed(words: Words, scale: Expr = ONE, left: Word = (), right: Word = ()) -> Iterator[tuple[Word, Expr]]:
    return ((left + word + right, Mul((scale, coefficient))) for word, coefficient in words.items())


def as_term(words: Words, identity: Expr) -> Expr:
    terms = []
    for word in sorted(words, key=order):
        parts = (*([] if words[word] == ONE else [words[word]]), *(word or [identity]))
        terms.append(Mul(parts) if len(parts) > 1 else parts[0])
    return sum_of(terms)


class System:
    """Rules that replace a word by smaller ones, each a consequence of the equations that were added."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._rules: dict[Word, Words] = {}
        self._work = 0

    def add(self, zero: Words, wishing: bool = False) -> None:
        """If `wishing`, a divisor that is not known to be nonzero may become a side condition."""
        if not (zero := self.reduced(zero)) or self._work >= _MOST_WORK:
            return
        lead = max(zero, key=order)
        if lead and (self._context.need if wishing else self._context.holds)(Ne(zero[lead], 0)):
            stale = [word for word in self._rules if _find(lead, word) is not None]
            again = [collected([(word, -ONE), *self._rules.pop(word).items()]) for word in stale]
            self._rules[lead] = collected((word, -c / zero[lead]) for word, c in zero.items() if word != lead)
            for equation in again:
                self.add(equation)

    def copy(self) -> "System":
        other = System(self._context)
        other._rules = dict(self._rules)
        return other

    def _step(self, word: Word, scale: Expr) -> Iterator[tuple[Word, Expr]] | None:
        for lead, value in self._rules.items():
            if (start := _find(lead, word)) is not None:
                return framed(value, scale, word[:start], word[start + len(lead) :])
        return None

    def reduced(self, words: Words) -> Words:
        while self._work < _MOST_WORK:  # stopping early leaves an equal polynomial
            self._work += len(words) * len(self._rules)
            steps = {word: self._step(word, coefficient) for word, coefficient in words.items()}
            if not any(steps.values()):
                break
            words = collected(pair for word, step in steps.items() for pair in step or [(word, words[word])])
        return words

    def annuls(self, words: Words) -> bool:
        """Whether the equations make it zero. Where two rules overlap, their two results give one more."""
        tried: set[tuple[Word, Word, int]] = set()
        while (words := self.reduced(words)) and len(self._rules) < _MOST_RULES and len(tried) < _MOST_OVERLAPS:
            overlaps = [
                (first, second, n)
                for first in self._rules
                for second in self._rules
                for n in range(1, len(first))
                if first[-n:] == second[:n] and len(first + second) - n <= _LONGEST_OVERLAP
            ]
            waiting = [overlap for overlap in overlaps if overlap not in tried]
            if not waiting or self._work >= _MOST_WORK:
                break
            first, second, n = chosen = min(waiting, key=lambda overlap: len(overlap[0] + overlap[1]) - overlap[2])
            tried.add(chosen)
            one, other = framed(self._rules[first], right=second[n:]), framed(self._rules[second], -ONE, first[:-n])
            self.add(collected([*one, *other]))
        return not words


def _find(part: Word, word: Word) -> int | None:
    size = len(part)
    return next((n for n in range(len(word) - size + 1) if word[n] == part[0] and word[n : n + size] == part), None)
