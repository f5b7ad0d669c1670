"""How the name of a symbol is written in LaTeX: `eta`, `r1`, `s_minus`, `x_hat`, `loss`."""

import re
import unicodedata

GREEK = frozenset(
    re.findall(
        r"\w+",
        "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho "
        "varrho sigma varsigma tau upsilon phi varphi chi psi omega "
        "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
    )
)
_LETTERS = {name: "\\" + name for name in (*GREEK, "ell")} | {"lamda": r"\lambda", "Lamda": r"\Lambda"}
_ACCENTS = ("hat", "bar", "tilde", "dot", "ddot", "check", "vec")
_MARKS = {"minus": "-", "plus": "+", "star": r"\star", "inf": r"\infty"}


def greek_letter(character: str) -> str | None:
    """The command for a Greek character, where LaTeX has one."""
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    return _LETTERS.get(found[2].lower() if found[1] == "SMALL" else found[2].title()) if found else None


def name_in_latex(name: str) -> str:
    if "\\" in name or "{" in name:
        return name  # symbols read from LaTeX, and some of SymPy's, are named by their LaTeX
    stem, *suffixes = name.split("_")
    if not stem or not all(suffixes):
        return _word(name, "mathit")
    primes = "'" * (len(stem) - len(stem.rstrip("'")))
    stem = stem.rstrip("'")
    if numbered := re.fullmatch(r"(\D+)([0-9]+)", stem):
        stem, suffixes = numbered[1], [numbered[2], *suffixes]
    head, below = _word(stem, "mathit"), []
    for suffix in suffixes:
        if suffix in _ACCENTS:
            head = rf"\{suffix}{{{head}}}"
        elif suffix == "prime":
            primes += "'"
        else:
            below.append(_MARKS.get(suffix) or _word(suffix, "mathrm"))
    return head + primes + (f"_{{{','.join(below)}}}" if below else "")


def _word(word: str, font: str) -> str:
    if word in _LETTERS:
        return _LETTERS[word]
    if re.fullmatch(r"[A-Za-z]|[0-9]+", word):
        return word
    if len(word) == 1 and (letter := greek_letter(word)):
        return letter
    return rf"\{font}{{{''.join(map(_character, word))}}}"


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    if character in "_#%&$":
        return "\\" + character
    if letter := greek_letter(character):
        return f"{{{letter}}}"
    if unicodedata.normalize("NFD", character)[0].isascii() and character.isalpha():
        return rf"\textit{{{character}}}"
    return character if character in "'*+-.," else f"[U{ord(character):04X}]"
