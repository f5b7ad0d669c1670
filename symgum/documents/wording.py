"""What plain phrases say of the symbols that they name, and which conventions a text speaks of."""

import re

# A doubt needs the word to end its phrase: "the training set size" names no set.
_ENDS = r"(?= *(?:$|[^\w -]|_|(?:of|in|on|at|to|for|from|with|and|that|which|whose|over|such)\b))"
_KINDS = {
    "matrix": r"matri(?:x|ces)",
    "symmetric": r"(?<![a-z-])(?<!skew )symmetric(?: [a-z-]+){0,3}? matri(?:x|ces)|(?<![a-z-])symmetric(?=[.,;]| and)",
    "random": r"random(?: (?:variables?|vectors?|matri(?:x|ces))|(?=[.,;]))",
    "complex": r"complex(?: (?:\w+ )?(?:number|scalar|gain|amplitude|signal)s?)?|fourier (?:transform|coefficient)s?",
    "constant": r"constants?|fixed|deterministic",
    "number": rf"(?<!complex )(?:numbers?|scalars?|reals?|integers?){_ENDS}",
    "vector": r"(?:vector|quaternion|tensor)s?",
    "operator": r"operators?|backshift|differential|derivation",
    "element": r"(?:permutation|rotation|hessian|jacobian)s?|elements? of \w+ (?:\w+ )?(?:group|ring|algebra)",
    "set": rf"(?:(?:the|an?|any|every|each) (?:\w+ )?(?:sub)?set|(?:sub)?sets|events?){_ENDS}",
    "function": rf"functions?(?! of){_ENDS}",
    "noise": rf"(?:noise|(?<!standard )(?<!squared )error|residual|innovation|mask|stopping time)s?{_ENDS}"
    r"|sampled(?: [a-z]+)?|drawn|i\.i\.d",
    "output": rf"(?:normali[sz](?:er|(?:ing|ation) (?:constant|factor))|partition function|prediction|output)s?{_ENDS}",
    "motion": r"brownian motions?|wiener process(?:es)?",
    "special": r"euler|base|gamma|beta|digamma|ratio of|angle",
}
_BEFORE = {kind: re.compile(rf"\b(?:{words})\s+(?:_,?\s+(?:and\s+)?)*$") for kind, words in _KINDS.items()}
_AFTER = {
    kind: re.compile(rf"\s+(?:(?!of |in |for |by |not )[\w'-]+,?\s+){{0,4}}?(?:{words})\b")
    for kind, words in _KINDS.items()
}
_ANY = re.compile("|".join(_KINDS.values()))
_VERB = re.compile(r"\s+(?:be|is|are|denotes?|has|have)\b")
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|our|its|each|every|any) (?:(?!of |by |to |is |and )[\w-]+ ){1,3}$")
_ARTICLE = re.compile(r"\s+(?:the|an?|our|its)\b")
_TOPICS = {
    "base": r"log.{0,40}\bbase\b|base[ -](?:2|10|two|ten)\b|in (?:bits|db|decibels)\b",
    "nats": r"nats\b",
    "angle": r"angle|phase|radian",
    "degrees": r"in degrees",
    "complex signals": r"complex(?:-valued)? (?:signal|baseband)|(?:signals|sequences|vectors) are complex",
    "complex": r"complex\b|imaginary|fourier|characteristic func",
    "integer part": r"integer part",
    "fractional part": r"fractional part",
    "Legendre symbol": r"legendre symbol",
    "notation that the text defines": r"iverson|brackets (?:denote|mean|stand for|indicate)",
    "determination": r"coefficient of determination|r-squared",
    "matrices": r"matri(?:x|ces)|operators?\b|hessian|jacobian|multivariate",
    "algebra": r"(?:an?|abelian|finite|lie) (?:sub)?(?:group|ring)\b(?! of)|non-?(?:abelian|commut)|commutator",
    "norm that the text leaves open": r"(?:any|arbitrary|general|dual) norm",
    "convolution": r"convol",
    "summation": r"einstein|repeated ind(?:ex|ices)|summation convention",
    "modular": r"(?:arithmetic|addition|operations|work\w*|taken) (?:\w+ ){0,2}mod(?:ulo)?\b|mod(?:ulo)? ?\d|gf ?\("
    r"|(?:finite|galois) field|characteristic (?:2|two)|(?:modular|binary|boolean) (?:arithmetic|addition|algebra)",
    "integer": r"(?:integer|saturating|wrap-?around|unsigned) (?:arithmetic|division|overflow)|two's complement",
    "bits": r"bits?\b|binary|boolean|xor\b",
    "generic constant": r"line to line",
}
_TOPIC = re.compile(rf"\b(?:{'|'.join(_TOPICS.values())})")
_SHOWN = {
    "complex": r"\\(?:sin|cos|pi|omega|theta|phi|varphi|hbar|mathbb\{C\}|sqrt\{-1\})|\^\{?2\}? ?= ?-1(?![\w.])",
    "modular": r"\\mathbb\{(?:[FZ]\}_\{?[2-9pq]|Z\}(?:_\{?[nm]|/))|GF\}?\(",
}


def kinds_before(words: str) -> set[str]:
    """What the words make of the symbol after them, as in "the matrices _ and". An underscore is a formula."""
    kinds = {kind for kind, phrase in _BEFORE.items() if phrase.search(words)} if _ANY.search(words) else set()
    return kinds | {"named"} if _NOUN_PHRASE.search(words) else kinds


def kinds_after(words: str) -> set[str]:
    """What the words make of the symbols before them, as in "be complex"."""
    if not (verb := _VERB.match(words)):
        return set()
    kinds = {kind for kind, phrase in _AFTER.items() if phrase.match(words, verb.end())}
    if verb[0].strip() in ("has", "have"):
        return kinds & {"noise"}
    return kinds | {"named"} if _ARTICLE.match(words, verb.end()) else kinds


def topics(words: str, formulas: str) -> set[str]:
    """The conventions that the prose speaks of, or that the formulas show."""
    phrases = set(_TOPIC.findall(words))
    found = {topic for topic, phrase in _TOPICS.items() if any(re.match(phrase, said) for said in phrases)}
    return found | {topic for topic, notation in _SHOWN.items() if re.search(notation, formulas)}
