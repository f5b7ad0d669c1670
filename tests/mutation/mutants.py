"""Small changes to a source file, each of which a test should notice."""

import ast
import copy
import gc
import importlib
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType

OPPOSITES = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In,
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.BitAnd: ast.BitOr,
}  # fmt: skip
NAMES = {"any": "all", "all": "any", "min": "max", "max": "min", "all_of": "any_of", "any_of": "all_of"}
UNREAD = ("annotation", "returns", "decorator_list", "pattern")


@dataclass
class Mutant:
    path: Path
    owner: str
    statement: ast.stmt  # the function, or the assignment at the top of the module, that is compiled again
    place: tuple[ast.AST, str, int | None]
    replacement: ast.AST
    lines: range
    name: str

    def install(self):
        """Change the imported module in place. Call it in a forked process."""
        module = importlib.import_module(".".join(self.path.with_suffix("").parts))
        parent, field, index = self.place
        had_super = "super()" in ast.unparse(self.statement)
        if index is None:
            setattr(parent, field, self.replacement)
        else:
            getattr(parent, field)[index] = self.replacement
        body = [self.statement]
        if "." in self.owner:
            if had_super:  # the name alone keeps the method's closure as it was
                self.statement.body.append(ast.Expr(ast.Name("super", ast.Load())))
            body = [ast.ClassDef(self.owner.partition(".")[0], [], [], body, [])]
        tree = ast.fix_missing_locations(ast.Module(body, []))
        code = compile(tree, module.__file__, "exec")
        if not isinstance(self.statement, ast.FunctionDef):
            return exec(code, vars(module))
        for name in self.owner.split("."):
            code = next(part for part in code.co_consts if isinstance(part, CodeType) and part.co_name == name)
        for function in _FUNCTIONS[module.__file__, self.owner, code.co_firstlineno]:
            function.__code__ = code


_FUNCTIONS = {}


def index_functions():
    """Decorators hide functions from their modules, so they are found through the collector."""
    for function in gc.get_objects():
        if type(function) is FunctionType:
            code = function.__code__
            _FUNCTIONS.setdefault((code.co_filename, code.co_qualname, code.co_firstlineno), []).append(function)


def mutants(path):
    seen = {}
    for owner, statement in _statements(ast.parse(path.read_text(encoding="utf-8"))):
        for place, node, holder in _places(statement, statement):
            for replacement in _replacements(node, place):
                name = f"{owner}: {_short(node)} -> {_short(replacement)}"
                seen[name] = seen.get(name, 0) + 1
                name += f" [{seen[name]}]" if seen[name] > 1 else ""
                lines = range(holder.lineno, node.end_lineno + 1)
                yield Mutant(path, owner, statement, place, replacement, lines, name)


def _statements(tree):
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield from ((f"{node.name}.{f.name}", f) for f in node.body if isinstance(f, ast.FunctionDef))
        elif isinstance(node, ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Dict):
            yield ast.unparse(node).split()[0].rstrip(":"), node


def _places(parent, holder):
    for field, value in ast.iter_fields(parent):
        if field in UNREAD or (field == "args" and isinstance(parent, ast.FunctionDef)):
            continue
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST) and not isinstance(node, ast.JoinedStr | ast.Raise):
                inner = node if isinstance(node, ast.stmt) or field == "guard" else holder
                yield (parent, field, index), node, inner
                yield from _places(node, inner)


def _replacements(node, place):
    parent, field, _ = place
    match node:
        case ast.BoolOp(op, values):
            for n in range(len(values)):
                rest = values[:n] + values[n + 1 :]
                yield ast.BoolOp(op, rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand) if not isinstance(parent, ast.Subscript | ast.Slice):
            yield operand
        case ast.Compare(left, ops, rights):
            for n, op in enumerate(ops):
                yield ast.Compare(left, [*ops[:n], OPPOSITES[type(op)](), *ops[n + 1 :]], rights)
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPPOSITES:
            changed = copy.copy(node)
            changed.op = OPPOSITES[type(op)]()
            yield changed
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)) if value < 4:  # larger numbers are budgets
            yield ast.Constant(value + 1)
        case ast.Name(name) if name in NAMES and field == "func":
            yield ast.Name(NAMES[name], ast.Load())
        case ast.Expr(ast.Call()):
            yield ast.Pass()
    if (field == "test" and isinstance(parent, ast.If)) or field in ("guard", "ifs"):
        refuses = isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Raise | ast.Continue)
        yield ast.Constant(not (refuses or ast.unparse(getattr(parent, "body", [node])[-1]) in _REFUSALS))


_REFUSALS = ("return None", "return False", "return")


def _short(node):
    text = " ".join(ast.unparse(node).split())
    return text if len(text) <= 70 else f"{text[:45]} ... {text[-20:]}"
