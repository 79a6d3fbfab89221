"""Prints the mutants of a Python file as JSON, in the form that Stryker gives for JavaScript.

Usage: python_mutants.py FILE [FUNCTION_TO_LEAVE_OUT...]
"""

import ast
import copy
import json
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
            yield "Comparison", node, changed(node, ops=[SWAPS[type(op)]()])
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


def changes_below(node: ast.AST, left_out: list[str], in_function: bool = False) -> Iterator[Change]:
    """Leaves out start-up, declarations, docstrings and the wording of errors."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        for statement in [] if node.name in left_out else node.body:
            yield from changes_below(statement, left_out, True)
        return
    if isinstance(node, ast.Raise) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if in_function:
        yield from changes_at(node)
    # Python before 3.12 does not know the places of the parts of an f-string.
    for child in [] if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from changes_below(child, left_out, in_function)


def main(path: str, *left_out: str) -> None:
    with open(path, encoding="utf-8") as file:
        source = file.read()
    lines = source.split("\n")

    def position(line: int, byte: int) -> dict[str, int]:
        before = lines[line - 1].encode()[:byte].decode()
        return {"line": line - 1, "column": len(before.encode("utf-16-le")) // 2}

    mutants = [
        {
            "mutatorName": operator,
            "replacement": ast.unparse(new) if isinstance(new, ast.Pass | ast.Constant) else f"({ast.unparse(new)})",
            "location": {
                "start": position(old.lineno, old.col_offset),
                "end": position(old.end_lineno, old.end_col_offset),
            },
        }
        for operator, old, new in changes_below(ast.parse(source), list(left_out))
    ]
    json.dump(mutants, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
