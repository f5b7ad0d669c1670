"""The commands and words that the reader knows, and the one spelling that it keeps for each."""

import re

from symgum.syntax.latex_names import GREEK
from symgum.terms import Relation


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(groups: dict[str, str]) -> dict[str, str]:
    return {other: kept for kept, others in groups.items() for other in others.split()}


SPELLINGS = _spellings(
    {
        r"\leq": r"\le \leqslant \leqq ≤ ⩽ <=",
        r"\geq": r"\ge \geqslant \geqq ≥ ⩾ >=",
        r"\neq": r"\ne ≠",
        "<": r"\lt",
        ">": r"\gt",
        "=": r"\coloneqq \triangleq \eqqcolon := ≔",
        "-": "− – ‐",
        "*": r"\ast ∗",
        "'": "′ ’",
        ":": r"\colon",
        "/": r"\div ÷ ∕ ⁄",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "|": r"\vert",
        r"\mid": "∣",
        r"\|": r"\Vert \parallel ‖ ∥",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\cdot": r"\cdotp \centerdot · ⋅ ∙",
        r"\times": "×",
        r"\ldots": r"\dots \cdots \dotsc \dotsb \dotsm \hdots ... … ⋯",
        r"\top": r"\intercal \T \transpose ⊤ ⊺",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        r"\lnot": r"\neg ¬",
        r"\setminus": r"\backslash \smallsetminus",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline \widebar",
        r"\vec": r"\overrightarrow",
        r"\mathbf": r"\bm \boldsymbol \pmb \mathbfit \symbf \bold",
        r"\mathbb": r"\mathds \mathbbm \Bbb",
        r"\text": r"\textrm \textnormal \textup \textit \textsf \texttt \textsc \mbox \hbox \emph",
        r"\mathrm": r"\operatorname \operatornamewithlimits \mathup \mathtt",
        r"\mu": "µ",
        r"\phi": "ϕ",
        r"\epsilon": "ϵ",
        r"\varsigma": "ς",
        r"\vartheta": "ϑ",
        r"\varpi": "ϖ",
        r"\varrho": "ϱ",
        r"\varkappa": "ϰ",
        r"\ell": "ℓ",
        r"\infty": "∞",
        r"\partial": "∂",
        r"\nabla": "∇",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\sqrt": "√",
        r"\pm": "±",
        r"\mp": "∓",
        r"\in": "∈",
        r"\notin": "∉",
        r"\sim": "∼",
        r"\approx": "≈",
        r"\forall": "∀",
        r"\exists": "∃",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\lfloor": "⌊",
        r"\rfloor": "⌋",
        r"\lceil": "⌈",
        r"\rceil": "⌉",
        r"\Delta": "∆",
        r"\left": r"\mleft",
        r"\right": r"\mright",
    }
)
LETTERS = commands(" ".join(GREEK)) | commands(
    "ell hbar imath jmath varkappa varGamma varDelta varTheta varLambda varPi varSigma varPhi varPsi varOmega"
)
ACCENTS = commands("hat bar tilde dot ddot check vec breve acute grave mathring underline")
FONTS = commands("mathbf mathbb mathcal mathscr mathfrak mathsf mathrm mathit")
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\it": r"\mathit", r"\sf": r"\mathsf"}
SPACES = commands(", ; : > quad qquad enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
UNSEEN = {"&", "\\\\"} | commands(
    "! displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag allowbreak nobreak "
    "mathstrut strut hfill relax small footnotesize scriptsize tiny normalsize large Large qedhere hline middle "
    "negthinspace negmedspace negthickspace xspace newline boldmath"
)
UNSEEN_WITH_ARGUMENT = commands("label tag color phantom hphantom vphantom hspace vspace mspace")
# How many arguments come before the one that is shown.
WRAPPERS = dict.fromkeys(
    commands(
        "boxed cancel bcancel xcancel mathop mathrel mathbin mathord mathopen mathclose mathinner mathpunct "
        "ensuremath smash mathclap mathllap mathrlap lefteqn underbrace overbrace underbracket overbracket alert "
        "num substack shoveleft shoveright"
    ),
    0,
) | dict.fromkeys(commands("textcolor mathcolor cancelto"), 1)
BRACES = commands("underbrace overbrace underbracket overbracket")
SIZES = frozenset("\\" + size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))
CLOSERS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
LEFT, RIGHT = -1, 1
SIDED_BARS = {r"\lvert": ("|", LEFT), r"\rvert": ("|", RIGHT), r"\lVert": (r"\|", LEFT), r"\rVert": (r"\|", RIGHT)}
GRIDS = {
    **dict.fromkeys(["matrix", "smallmatrix", "array", "pmatrix", "bmatrix", "Bmatrix", "psmallmatrix"], "pmatrix"),
    **dict.fromkeys(["cases", "dcases"], "cases"),
    "bsmallmatrix": "pmatrix",
    "vmatrix": "vmatrix",
}
LAYOUTS = frozenset(["aligned", "split", "gathered", "multlined"])

RELATIONS: dict[str, Relation] = {"=": "==", r"\neq": "!=", "<": "<", r"\leq": "<=", ">": ">", r"\geq": ">="}
OTHER_RELATIONS = commands(
    "in notin sim approx simeq equiv propto to mapsto subset subseteq supset supseteq succ succeq prec preceq "
    "ll gg perp cong leftarrow gets lesssim gtrsim asymp doteq"
)
COMPARISONS = OTHER_RELATIONS | set(RELATIONS)
CONNECTIVES = commands("implies iff land lor lnot forall exists")
SEPARATORS = COMPARISONS | {",", ";", "|", r"\mid", r"\|", ":"}
DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
TIMES = frozenset([r"\cdot", r"\times", "*"])
SIGNS = frozenset(["+", "-", r"\pm", r"\mp"])
# Operations that are kept as they are written, with no meaning.
OTHER_OPERATIONS = commands("otimes odot circ oplus star cup cap setminus bmod oslash")
BIG_OPERATORS = commands("sum prod int iint iiint oint bigcup bigcap")
SYMBOLS = (
    SEPARATORS
    | CONNECTIVES
    | TIMES
    | SIGNS
    | OTHER_OPERATIONS
    | BIG_OPERATORS
    | {*CLOSERS, *CLOSERS.values(), *"/!.?"}
    | commands("infty partial nabla ldots vdots ddots top prime dagger % over choose not emptyset varnothing")
    | commands("bullet uparrow downarrow searrow nearrow #")
)

ELEMENTARY = {
    **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det", "erf", "abs")},
    **_spellings({"log": "ln", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}),
    **_spellings({"trace": "tr Tr trace Trace", "sign": "sgn sign"}),
}
RECIPROCALS = {"cot": ("cos", "sin"), "sec": ("", "cos"), "csc": ("", "sin"), "coth": ("cosh", "sinh")}
MOMENT_NAMES = _spellings(
    {
        "E": r"E \mathrm{E} \mathbb{E} \mathbf{E} \mathsf{E}",
        "Var": r"Var var \mathbb{V}",
        "Cov": "Cov cov",
    }
)
PROSE = frozenset(
    re.findall(
        r"\S+",
        "if iff for where with when otherwise else since because by as then thus hence so is all s.t. a.s. a.e. "
        "given but not to of at on i.e. e.g. using from",
    )
)
EXTREMA = frozenset(["min", "max", "sup", "inf", "argmin", "argmax", "limsup", "liminf", "plim"])
STANDARD_WORDS = frozenset(["exp", "log", "ln", "sin", "cos", "tan", "det", "min", "max", "sup", "inf", "lim", "Pr"])
FUNCTION_WORDS = frozenset([*ELEMENTARY, *RECIPROCALS, *EXTREMA, "lim", "Var", "var", "Cov", "cov"])
# Commands for an upright word: LaTeX's own, and those that mean the same wherever they are defined.
WORD_COMMANDS = commands(" ".join(FUNCTION_WORDS - {"abs"}) + " Pr KL arg dim ker deg gcd lg diag rank Corr corr Re Im")
LETTER_COMMANDS = {"\\" + letter: rf"\mathbb{{{letter}}}" for letter in "ERNZ"} | {r"\dd": r"\mathrm{d}"}
