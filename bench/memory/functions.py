# Reads a JSON list of Python sources, and prints the functions of each as Python's own parser sees them.
import ast
import json
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def functions(node, scope, source):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            yield from functions(child, scope + [child.name], source)
        elif isinstance(child, FUNCTIONS):
            name, child.name = child.name, "_"
            text = "\n".join(source[child.lineno - 1 : child.end_lineno])
            for inner in ast.walk(child):
                if isinstance(getattr(inner, "body", None), list):
                    inner.body = [statement for statement in inner.body if not is_docstring(statement)]
            yield {"name": ".".join(scope + [name]), "line": child.lineno, "text": text, "code": ast.unparse(child)}
        elif isinstance(child, ast.stmt):
            yield from functions(child, scope, source)


print(json.dumps([list(functions(ast.parse(text), [], text.split("\n"))) for text in json.load(sys.stdin)]))
