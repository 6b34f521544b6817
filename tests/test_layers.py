"""Imports point one way."""

import ast

from newsdemo.shipped import PACKAGE

# A module may import from its own part, and from the parts before it.
ORDER = """
language errors settings records shipped files text models matching headlines methods stories desk
scoring review training ui cli
"""


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, [*node.module.split("."), alias.name]) for alias in node.names)


def test_imports_point_down():
    level = {part: place for place, part in enumerate(ORDER.split())}
    upward = [
        (part, name)
        for part, name in imports()
        if name[0] == "newsdemo"
        and not part.startswith("__")
        and level.get(name[1], 0) > level[part]
    ]
    assert upward == []


def test_only_the_page_imports_gradio():
    assert {part for part, name in imports() if name[0] == "gradio"} == {"ui"}
