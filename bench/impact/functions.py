"""Prints where a statement can go at the start of each function in the given files, as Python's own parser sees it."""
import ast
import json
import sys

found = []
for path in sys.argv[1:]:
    source = open(path, encoding="utf-8", newline="").read()
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        body = node.body[1:] if ast.get_docstring(node) is not None else node.body
        if not body or ast.unparse(body[0]) == "...":
            continue
        first = min([body[0], *getattr(body[0], "decorator_list", [])], key=lambda part: part.lineno)
        offset = sum(map(len, lines[: first.lineno - 1]))
        wrap = " " * body[0].col_offset + "%\n"
        found.append({"path": path, "line": node.lineno, "name": node.name, "offset": offset, "wrap": wrap})
print(json.dumps(found))
