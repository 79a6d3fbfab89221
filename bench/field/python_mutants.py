"""Prints the mutants of Python files as JSON: a porter's habits, and operators like Stryker's.

Usage: python_mutants.py FUNCTION_TO_LEAVE_OUT,... FILE...
"""

import ast
import copy
import itertools
import json
import re
import sys
from collections.abc import Iterator

SWAPS: dict[type, type] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
}
METHOD_SWAPS = {
    "startswith": "endswith",
    "endswith": "startswith",
    "rstrip": "lstrip",
    "lstrip": "rstrip",
    "lower": "upper",
    "upper": "lower",
}

BOUNDS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
LOGGING = re.compile(r"(\w+\.)?_?(log|logger|logging)\.\w+|print")

Change = tuple[str, ast.AST, ast.AST]


def changed(node: ast.AST, **fields: object) -> ast.AST:
    other = copy.copy(node)
    for name, value in fields.items():
        setattr(other, name, value)
    return other


def changes_at(node: ast.AST) -> Iterator[Change]:
    """Gives the operator, the node to replace, and what replaces it."""
    match node:
        case ast.If(test=test) | ast.IfExp(test=test):
            yield "Condition", test, ast.Constant(True)
            yield "Condition", test, ast.Constant(False)
        case ast.Compare(ops=[op]):
            yield "OffByOne" if isinstance(op, BOUNDS) else "Comparison", node, changed(node, ops=[SWAPS[type(op)]()])
        case ast.BoolOp(op=op) | ast.BinOp(op=op) if type(op) in SWAPS:
            yield "Operator", node, changed(node, op=SWAPS[type(op)]())
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield "Negation", node, operand
        case ast.Constant(value=bool(value)):
            yield "Boolean", node, ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield "Number", node, ast.Constant(value + 1)
        case ast.Constant(value=str(value)):
            yield "String", node, ast.Constant("" if value else "XX")
        case ast.JoinedStr():
            yield "String", node, ast.Constant("")
        case ast.Expr(value=ast.Call()):
            yield "Statement", node, ast.Pass()
        case ast.Call(func=func, keywords=keywords):
            for keyword in keywords:
                yield "Keyword", node, changed(node, keywords=[one for one in keywords if one is not keyword])
            if isinstance(func, ast.Attribute) and func.attr in METHOD_SWAPS:
                yield "Method", func, changed(func, attr=METHOD_SWAPS[func.attr])


def habits_at(node: ast.AST) -> Iterator[Change]:
    none = ast.Constant(None)
    match node:
        case ast.Compare(left=left, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
            yield "Falsy", node, ast.UnaryOp(ast.Not(), left)
        case ast.Compare(left=left, ops=[ast.IsNot()], comparators=[ast.Constant(value=None)]):
            yield "Falsy", node, ast.Call(ast.Name("bool"), [left], [])
        case ast.If(test=ast.Name() | ast.Attribute() as test) | ast.IfExp(test=ast.Name() | ast.Attribute() as test):
            yield "Falsy", test, ast.Compare(test, [ast.IsNot()], [none])
        case ast.BoolOp(op=ast.Or(), values=[_, ast.Constant() as default]):
            yield "Default", default, other_than(default)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
            yield "OffByOne", node, left
        case ast.Slice(upper=ast.expr() as upper):
            yield "OffByOne", upper, ast.BinOp(upper, ast.Sub(), ast.Constant(1))
        case ast.Dict(keys=keys, values=values) if len(keys) > 1:
            for at in range(len(keys)):
                rest = ast.Dict(keys[:at] + keys[at + 1 :], values[:at] + values[at + 1 :])
                yield "DroppedField", node, rest
        case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=str()))]):
            yield "DroppedField", node, ast.Pass()
        case ast.Constant(value="utf-8" | "utf8"):
            yield "Encoding", node, ast.Constant("latin-1")
        case ast.Call(func=ast.Name(id="quote" | "quote_plus" | "unquote" | "escape"), args=[text, *_]):
            yield "Encoding", node, text
        case ast.Call(func=ast.Name(id="sorted"), args=[items]):
            yield "Sort", node, ast.Call(ast.Name("list"), [items], [])
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="sort" | "reverse"))):
            yield "Sort", node, ast.Pass()
        case ast.Call(func=ast.Attribute(value=text, attr="strip" | "lstrip" | "rstrip")):
            yield "Trim", node, text
        case ast.Call(func=ast.Attribute(value=text, attr="lower" | "upper" | "casefold")):
            yield "Text", node, text
        case ast.Call(func=ast.Attribute(attr="replace"), args=[old, new]):
            yield "Text", node, changed(node, args=[old, new, ast.Constant(1)])
        case ast.Call(func=ast.Attribute(attr="split"), args=[separator, _]):
            yield "Text", node, changed(node, args=[separator])
        case ast.Call(func=ast.Attribute(attr="get"), args=[_, ast.Constant() as default]):
            yield "Default", default, other_than(default)


def other_than(default: ast.Constant) -> ast.Constant:
    match default.value:
        case bool(value):
            return ast.Constant(not value)
        case int(value) | float(value):
            return ast.Constant(value + 1)
    return ast.Constant(None if default.value == "" else "")


def changes_below(node: ast.AST, left_out: list[str], scope: int = 0) -> Iterator[tuple[Change, int]]:
    """Each comes with the line of its function. Leaves out declarations, logging and the wording of errors."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            for statement in [] if node.name in left_out else node.body:
                yield from changes_below(statement, left_out, node.lineno)
            return
        case ast.Raise() | ast.pattern() | ast.Expr(value=ast.Constant()):
            return
        case ast.Expr(value=ast.Call(func=func)) if LOGGING.fullmatch(ast.unparse(func)):
            return
    if scope:
        yield from ((change, scope) for change in [*habits_at(node), *changes_at(node)])
    # Python before 3.12 does not know the places of the parts of an f-string.
    for child in [] if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from changes_below(child, left_out, scope)


def mutants_of(path: str, left_out: list[str]) -> list[dict[str, object]]:
    with open(path, encoding="utf-8", newline="") as file:
        source = file.read()
    lines = source.split("\n")

    def length(text: str) -> int:
        """As JavaScript counts it."""
        return len(text.encode("utf-16-le")) // 2

    starts = [0, *itertools.accumulate(length(line) + 1 for line in lines)]

    def offset(line: int, byte: int) -> int:
        return starts[line - 1] + length(lines[line - 1].encode()[:byte].decode())

    return [
        {
            "operator": operator,
            "replacement": ast.unparse(new),
            "start": offset(old.lineno, old.col_offset),
            "end": offset(old.end_lineno, old.end_col_offset),
            "isStatement": isinstance(old, ast.stmt),
            "scope": scope,
        }
        for (operator, old, new), scope in changes_below(ast.parse(source), left_out)
    ]


if __name__ == "__main__":
    json.dump({path: mutants_of(path, sys.argv[1].split(",")) for path in sys.argv[2:]}, sys.stdout)
