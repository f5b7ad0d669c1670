"""The steps of a proof that are not rules of logic, kept so that an audit can prove them again."""

from enum import StrEnum
from typing import NamedTuple

from symgum.terms import Formula


class Method(StrEnum):
    """What vouches for a step."""

    PROBABILITY = "the rules of probability"
    NORMAL_FORMS = "normal forms"
    ELIMINATION = "quantifier elimination"
    AREAS = "areas"
    LINEAR_MODELS = "linear models"
    MARKOV_CHAINS = "Markov chains"
    DOCUMENTS = "normal forms with the document's own statements"


IN_THE_BASE = (Method.PROBABILITY, Method.AREAS)  # an audit trusts these, as it does the rules of logic


class Step(NamedTuple):
    """For all values of the free symbols, the premises imply the claim."""

    method: Method
    premises: tuple[Formula, ...]
    claim: Formula
