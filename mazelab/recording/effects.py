"""Read from the source what each line might change, so that the recorder looks only there."""

import ast
import operator
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

METHODS = {
    "add", "append", "appendleft", "clear", "difference_update", "discard", "extend", "extendleft",
    "get", "get_nowait", "insert", "pop", "popleft", "put", "put_nowait", "remove", "update",
}  # fmt: skip
FUNCTIONS = {"heappop", "heappush", "heappushpop", "heapreplace", "insort"}

# Evaluating an expression built from these does not disturb the program.
_HARMLESS = (
    ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Constant, ast.BinOp, ast.UnaryOp,
    ast.expr_context, ast.operator, ast.unaryop,
)  # fmt: skip


class Probe(NamedTuple):
    """`code` evaluates to a container, and the key that the line uses if that is known."""

    label: str
    code: CodeType
    how: str  # the method or function called, or "=", "slice", "[]" or "[][]"


class Effects(NamedTuple):
    names: tuple[str, ...]  # variables assigned
    touches: tuple[Probe, ...]  # collections that may grow or shrink
    writes: tuple[Probe, ...]  # table[key] = value, and table[row][col] = value


@lru_cache(maxsize=32)
def effects_by_line(source: str) -> dict[int, Effects]:
    lines: dict[int, Effects] = {}
    with suppress(SyntaxError):  # the file has been edited since it was imported
        tree = ast.parse(source)
        _resolve_aliases(tree)
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                parts = [node] if not hasattr(node, "body") else list(_header(node))
                found = _effects([inner for part in parts for inner in ast.walk(part)])
                last = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in parts)])
                for number in range(node.lineno, last + 1):
                    before = lines.get(number, Effects((), (), ()))  # as in `if a: b`
                    lines[number] = Effects._make(map(operator.add, before, found))
    return lines


def _resolve_aliases(tree: ast.AST) -> None:
    """After `push = stack.append`, read `push(cell)` as `stack.append(cell)`."""
    aliases = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            names, values = (
                getattr(side, "elts", [side]) for side in (node.targets[0], node.value)
            )
            for name, value in zip(names, values, strict=False):
                if isinstance(name, ast.Name) and getattr(value, "attr", "") in METHODS | FUNCTIONS:
                    aliases[name.id] = value
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            node.func = aliases.get(node.func.id, node.func)


def _header(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr | ast.withitem):
                yield child


def _effects(nodes: list[ast.AST]) -> Effects:
    names, touches, writes = [], [], []
    sliced = {
        ast.unparse(node.value)
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    }
    for node in nodes:
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                if isinstance(node, ast.Name):
                    names.append(node.id)
                if ast.unparse(node) in sliced:  # queue = queue[1:] carries the same queue on
                    touches += _probe("slice", node)
                elif isinstance(node, ast.Attribute):
                    touches += _probe("=", node)
            case ast.Subscript(ast.Subscript(table, row), col, ast.Store()):
                writes += _probe("[][]", table, ast.Tuple([row, col]))
            case ast.Subscript(table, key, ast.Store() | ast.Del()):
                if isinstance(key, ast.Slice | ast.Constant | ast.UnaryOp):  # stack[-1] = ...
                    touches += _probe("[]", table)
                else:
                    writes += _probe("[]", table, key)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [heap, *_]) if (
                name in FUNCTIONS
            ):
                touches += _probe(name, heap)
            case ast.Call(ast.Attribute(owner, method), arguments) if method in METHODS:
                key_known = method in ("add", "remove", "discard") and len(arguments) == 1
                how = "popleft" if method == "pop" and arguments else method
                touches += (key_known and _probe(how, owner, *arguments)) or _probe(how, owner)
    return Effects(tuple(names), tuple(touches), tuple(writes))


def _probe(how: str, container: ast.expr, key: ast.expr | None = None) -> list[Probe]:
    parts = [container, key or ast.Constant(None)]
    if not all(isinstance(node, _HARMLESS) for part in parts for node in ast.walk(part)):
        return []
    code = compile(", ".join(f"({ast.unparse(part)})" for part in parts), "<string>", "eval")
    return [Probe(ast.unparse(container), code, how)]
