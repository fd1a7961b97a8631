"""Fixes that await what was dropped."""

from typing import Any

import libcst as cst

from reactlint.api import Rewrite, Site, edits, replace


def add_await(site: Site[Any], *, safe: bool) -> Rewrite | None:
    if not edits.can_await(site):
        return None
    awaited = cst.Await(edits.bare(site.node))
    parent = site.parent.node if site.parent else None
    if isinstance(parent, cst.Attribute | cst.Subscript | cst.Call) and not site.node.lpar:
        awaited = awaited.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return Rewrite("Add `await`", (replace(site, awaited),), safe)


def move_await(whole: Site[cst.Await], call: Site[Any]) -> Rewrite | None:
    """`await f().x` as `(await f()).x`. Where a call follows, it may need an `await` of its own."""
    if type(whole.node.expression) is cst.Call or whole.node.expression.lpar:
        return None
    awaited = cst.Await(call.node, lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    moved = whole.node.expression.deep_replace(call.node, awaited)
    assert isinstance(moved, cst.CSTNode)
    return Rewrite("Await the call itself", (replace(whole, moved),), safe=True)
