"""Expands a document's own macros and follows its inputs. Nothing is ever executed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from symgum import limits
from symgum.documents.files import find_input, read_text
from symgum.documents.packages import PACKAGES
from symgum.documents.tokens import BLANK_LINE, BROKEN, Place, Problem, Token, source, tokenize
from symgum.errors import InputError

_FINAL = -1  # the depth of a command that `\let` saved before it was redefined
_NOWHERE = Place("", 0)
_SPECIFIER = re.compile(r"[msog]|O\{([^{}]*)\}")
_SPECIFIED = {"m": "", "s": "*", "o": "[", "O": "[", "g": "{"}
_NOT_CONDITIONALS = frozenset((r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifstrempty", r"\ifblank"))


@dataclass(frozen=True)
class Parameter:
    """One that starts with a `mark` may be absent, and then has its `default`. Any other may run up to an `end`."""

    mark: str = ""
    default: Sequence[Token] = ()
    end: str = ""


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    opening: Sequence[str] = ()
    sized: bool = False  # a star or a size may come first, and changes only the look


class Expander:
    """Holds the macros of one document."""

    def __init__(self, root: Path, macros: dict[str, Macro] | None = None) -> None:
        self.root = root
        self.macros = dict(macros or {})
        self.problems: list[Problem] = []
        self._stack: list[Token] = []
        self._open = [root.resolve()]
        self._inputs = self._spent = 0
        self._switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        groups: dict[Callable[[Token], None], str] = {
            self._new_command: "newcommand renewcommand providecommand DeclareRobustCommand",
            self._document_command: "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand",
            self._def: "def gdef edef xdef",
            self._let: "let",
            self._operator: "DeclareMathOperator",
            self._delimiter: "DeclarePairedDelimiter DeclarePairedDelimiterX",
            self._if_given: " ".join(f"If{t}{b}" for t in ("Value", "NoValue", "Boolean") for b in ("T", "F", "TF")),
            self._new_environment: "newenvironment renewenvironment",
            self._input: "input include subfile import subimport usepackage RequirePackage",
            self._end_input: "endinput",
            self._new_switch: "newif",
            self._conditional: "iftrue iffalse ifmmode ifdefined",
        }
        self._commands = {f"\\{name}": action for action, names in groups.items() for name in names.split()}

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        outer, self._stack = self._stack, list(reversed(tokens))
        stack, done = self._stack, []
        while stack:
            token = stack.pop()
            text = token.text
            if text[0] != "\\" or token.depth == _FINAL or text == BROKEN:  # an unclosed name may have defined it
                done.append(token)
            elif text in self.macros:
                self._use(token, text)
            elif text in self._commands:
                self._commands[text](token)
            elif text in (r"\begin", r"\end") and (name := text + self._peek_name()) in self.macros:
                self._argument()
                self._use(token, name)
            else:
                done.append(token)
        self._stack = outer
        return done

    def _use(self, token: Token, name: str) -> None:
        macro = self.macros[name]
        if not token.depth:
            self._spent = 0
        if token.depth > limits.NESTING or self._spent > limits.MACRO_TOKENS:
            self.problems.append(Problem(token.place, f"the macro {name} loops, or expands without end"))
            self.macros[name] = Macro([Token(BROKEN, token.place)])
            while self._spent > limits.MACRO_TOKENS and self._stack and self._stack[-1].depth:
                self._stack.pop()
            self._stack.append(Token(BROKEN, token.place))
            return
        if macro.sized:
            self._take("*")
            self._optional()
        for text in macro.opening:
            self._take(text)
        values = [self._value(parameter, token) for parameter in macro.parameters]
        depth, body, parts = token.depth + 1, [], iter(macro.body)
        for part in parts:
            if part.text == "#" and (part := next(parts, part)).text[0] in "123456789"[: len(values)]:
                body += [Token(t.text, t.place, depth) for t in values[int(part.text[0]) - 1]]
                body += [Token(part.text[1:], token.place, depth)] * (len(part.text) > 1)
            else:
                body.append(Token(part.text, token.place, _FINAL if part.depth == _FINAL else depth))
        self._spent += len(body) + 1
        self._stack.extend(reversed(body))

    def _value(self, parameter: Parameter, token: Token) -> list[Token]:
        if not parameter.mark:
            return self._until(parameter.end) if parameter.end else self._argument()
        if not self._take(parameter.mark):
            return [part._replace(place=token.place) for part in parameter.default]
        return (
            [token._replace(text="*")] if parameter.mark == "*" else self._until("]" if parameter.mark == "[" else "}")
        )

    def _take(self, text: str) -> bool:
        """Consume this token if it comes next, but for spaces."""
        stack = self._stack
        position = len(stack) - 1
        while position >= 0 and stack[position].text == " ":
            position -= 1
        if found := position >= 0 and stack[position].text == text:
            del stack[position:]
        return found

    def _until(self, end: str) -> list[Token]:
        """The tokens before `end`. If it never comes, they are left to be read."""
        stack, depth = self._stack, 0
        for position in range(len(stack) - 1, max(len(stack) - limits.MACRO_TOKENS, 0) - 1, -1):
            text = stack[position].text
            if text == end and not depth:
                found = stack[:position:-1]
                del stack[position:]
                return found
            depth += (text == "{") - (text == "}")
        if stack:
            self.problems.append(Problem(stack[-1].place, f"a macro's argument has no closing {end}"))
        return [Token(BROKEN, stack[-1].place if stack else _NOWHERE)]

    def _argument(self) -> list[Token]:
        if self._take("{"):
            return self._until("}")
        stack = self._stack
        while stack and stack[-1].text == " ":
            stack.pop()
        if not stack:
            return []
        token = stack.pop()
        if token.text.isalnum() and len(token.text) > 1:
            stack.append(token._replace(text=token.text[1:]))
            return [token._replace(text=token.text[0])]
        return [token]

    def _optional(self) -> list[Token] | None:
        return self._until("]") if self._take("[") else None

    def _peek_name(self) -> str:
        return source(reversed(self._stack[-8:])).partition("}")[0] + "}"

    def _name(self) -> str:
        self._take("*")
        return source(self._argument())

    def _signature(self) -> list[Parameter]:
        count, default = source(self._optional() or ()), self._optional()
        parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
        return parameters if default is None or not parameters else [Parameter("[", default), *parameters[1:]]

    def _new_command(self, token: Token) -> None:
        name, parameters = self._name(), self._signature()
        macro = Macro(self._argument(), parameters)
        if token.text != r"\providecommand" or name not in self.macros:
            self.macros[name] = macro

    def _document_command(self, token: Token) -> None:
        name, written, body = self._name(), source(self._argument()).replace(" ", ""), self._argument()
        if re.fullmatch(f"(?:{_SPECIFIER.pattern})*", written):
            specifiers = [(found[0][0], tokenize(found[1] or "", _NOWHERE)) for found in _SPECIFIER.finditer(written)]
            self.macros[name] = Macro(body, [Parameter(_SPECIFIED[kind], default) for kind, default in specifiers])

    def _if_given(self, token: Token) -> None:
        """`\\IfValueTF`, `\\IfNoValueT`, `\\IfBooleanTF` and the like. An argument that is absent is empty."""
        holds = bool(self._argument()) != ("NoValue" in token.text)
        branches = {branch: self._argument() for branch in token.text[-2:] if branch in "TF"}
        self._stack.extend(reversed(branches.get("T" if holds else "F", [])))

    def _def(self, token: Token) -> None:
        name, pattern = source(self._argument()), []
        while self._stack and self._stack[-1].text not in ("{", BLANK_LINE):
            pattern.append(self._stack.pop())
        opening, *parameters = source(pattern).split("#")
        ends = [Parameter(end=next(iter(_texts(parameter[1:])), "")) for parameter in parameters]
        self.macros[name] = Macro(self._argument(), ends, _texts(opening))

    def _let(self, token: Token) -> None:
        name = source(self._argument())
        self._take("=")
        value = self._argument()
        self.macros[name] = self.macros.get(source(value)) or Macro([t._replace(depth=_FINAL) for t in value])

    def _operator(self, token: Token) -> None:
        name = self._name()
        self.macros[name] = Macro(tokenize(rf"\operatorname{{{source(self._argument())}}}", _NOWHERE))

    def _delimiter(self, token: Token) -> None:
        name, has_body = self._name(), token.text.endswith("X")
        parameters = self._signature() if has_body else [Parameter()]
        left, right = source(self._argument()), source(self._argument())
        body = source(self._argument()).replace(r"\delimsize", "") if has_body else "#1"
        self.macros[name] = Macro(tokenize(rf"\left{left} {body}\right{right}", _NOWHERE), parameters, sized=True)

    def _new_environment(self, token: Token) -> None:
        name, parameters = self._name(), self._signature()
        opening, closing = self._argument(), self._argument()
        if "$" in source(opening) or any(t.text in (r"\begin", r"\[") for t in opening):
            self.macros[rf"\begin{{{name}}}"] = Macro(opening, parameters)
            self.macros[rf"\end{{{name}}}"] = Macro(closing)

    def _new_switch(self, token: Token) -> None:
        name = source(self._argument())
        self._switches[name], self._commands[name] = False, self._conditional

        def switch(setter: Token) -> None:
            self._switches[name] = setter.text.endswith("true")

        self._commands |= {f"\\{name[3:]}{value}": switch for value in ("true", "false")}

    def _conditional(self, token: Token) -> None:
        holds = source(self._argument()) in self.macros if token.text == r"\ifdefined" else self._switches[token.text]
        branches: list[list[Token]] = [[], []]
        branch, depth = branches[0], 0
        while self._stack:
            part = self._stack.pop()
            if part.text == r"\fi" and not depth:
                break
            if part.text == r"\else" and not depth:
                branch = branches[1]
                continue
            opens = part.text.startswith(r"\if") and part.text not in _NOT_CONDITIONALS
            depth += (opens and source(branch[-1:]) != r"\newif") - (part.text == r"\fi")
            branch.append(part)
        else:
            self.problems.append(Problem(token.place, rf"{token.text} has no \fi"))
        self._stack.extend(reversed(branches[not holds]))

    def _end_input(self, token: Token) -> None:
        self._stack.clear()

    def _input(self, token: Token) -> None:
        if token.text in (r"\usepackage", r"\RequirePackage"):
            self._optional()
            for package in source(self._argument()).split(","):
                if path := find_input(f"{package.strip()}.sty", [self.root.parent]):
                    self._follow(path, token)  # for its macros alone
                elif known := PACKAGES.get(package.strip()):
                    self.expand(tokenize(known, token.place))
            return
        folder = source(self._argument()) if token.text.endswith("import") else ""
        name = folder + (source(self._until("}")) if self._take("{") else self._bare_name()).strip('"')
        if name.startswith("|"):
            self.problems.append(Problem(token.place, f"the input {name} is a command, and commands are never run"))
        elif path := find_input(name, [self.root.parent, Path(token.place.file).parent]):
            self._stack.extend(Token(t.text, t.place, _FINAL) for t in reversed(self._follow(path, token)))
        else:
            self.problems.append(Problem(token.place, f"the input {name} is missing; its macros can go in --macros"))

    def _bare_name(self) -> str:
        parts = self._argument()
        while self._stack and not self._stack[-1].text.isspace() and self._stack[-1].text[0] not in "\\}":
            parts.append(self._stack.pop())
        return source(parts)

    def _follow(self, path: Path, token: Token) -> list[Token]:
        self._inputs += 1
        try:
            if path.resolve() in self._open:
                raise InputError("it inputs itself")
            if self._inputs > limits.DOCUMENT_INPUTS or len(self._open) > limits.NESTING:
                raise InputError("the document has too many inputs")
            tokens = tokenize(read_text(path), Place(str(path), 1))
        except InputError as error:
            self.problems.append(Problem(token.place, f"the input {path} is left out: {error.message}"))
            return []
        self._open.append(path.resolve())
        tokens = self.expand(tokens)
        self._open.pop()
        return tokens


def _texts(latex: str) -> list[str]:
    return [token.text for token in tokenize(latex, _NOWHERE) if not token.text.isspace()]
