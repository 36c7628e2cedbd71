"""Reads Chromium's accessibility tree, and keeps only the elements that can be seen."""

from collections.abc import Iterator
from functools import cache

from dualexam.core import Element

from .devtools import DevToolsConnection, DevToolsMessage

_Edges = tuple[float, float, float, float]
"""The left, top, right and bottom of a box."""
_STYLES = ("overflow-x", "position", "background-color", "overlay", "display")
_GENERIC_ROLES = {
    "none",
    "generic",
    "RootWebArea",
    "LabelText",
    "MenuListPopup",
    "paragraph",
    "rowgroup",
    "strong",
    "emphasis",
}
"""Roles that add nothing to their children unless they have a name."""
_SKIPPED = {"InlineTextBox", "LineBreak", "ListMarker"}
_FLAGS = ("focused", "disabled", "selected", "expanded", "required", "readonly", "modal")


def read_tree(connection: DevToolsConnection, size: tuple[int, int]) -> list[Element]:
    """Return the visible elements of a page whose screen has the given size, in document order."""
    tree, snapshot = connection.calls(
        ("Accessibility.getFullAXTree", {}),
        ("DOMSnapshot.captureSnapshot", {"computedStyles": _STYLES, "includePaintOrder": True}),
    )
    nodes = {node["nodeId"]: node for node in tree["nodes"]}
    layout = _Layout(snapshot, size)

    def walk(node: DevToolsMessage, depth: int, parent_text: str) -> Iterator[Element]:
        role, name, value = (str(node.get(key, {}).get("value", "")).strip() for key in ("role", "name", "value"))
        if role in _SKIPPED or (role == "StaticText" and name in parent_text):
            return
        is_ignored = node["ignored"] or role == "RootWebArea" or (role in _GENERIC_ROLES and not name)
        visible = None if is_ignored else layout.visible(node.get("backendDOMNodeId"))
        children = (nodes[child] for child in node.get("childIds", ()) if child in nodes)
        inner = [
            each
            for child in children
            for each in walk(child, depth + bool(visible), name + value if visible else parent_text)
        ]
        if visible and (name or value or inner or node.get("properties")):
            left, top, right, bottom = map(round, visible)
            role, box = "text" if role == "StaticText" else role, (left, top, right - left, bottom - top)
            yield Element(role=role, name=name, value=value, states=_states(node), box=box, depth=depth)
        yield from inner

    return list(walk(tree["nodes"][0], 0, ""))


def _states(node: DevToolsMessage) -> tuple[str, ...]:
    given = {each["name"]: each["value"].get("value") for each in node.get("properties", ())}
    ticks = {"true": "checked", "false": "unchecked", "mixed": "mixed"}
    states = [ticks[given["checked"]]] if given.get("checked") in ticks else []
    states += [name for name in ("pressed", "invalid") if given.get(name) == "true"]
    return (*states, *(flag for flag in _FLAGS if given.get(flag) is True))


class _Layout:
    """The positions of nodes on the screen, without the parts that panes cut off or opaque boxes cover."""

    def __init__(self, snapshot: DevToolsMessage, size: tuple[int, int]) -> None:
        document, strings = snapshot["documents"][0], snapshot["strings"]
        layout, across, down = document["layout"], document["scrollOffsetX"], document["scrollOffsetY"]
        self._screen: _Edges = (0, 0, *size)
        self._parents = document["nodes"]["parentIndex"]
        self._places = {node: place for place, node in enumerate(document["nodes"]["backendNodeId"])}
        self._edges: dict[int, _Edges] = {}
        self._styles: dict[int, list[str]] = {}
        self._orders: dict[int, int] = {}
        columns = (layout[name] for name in ("nodeIndex", "bounds", "styles", "paintOrders"))
        for place, (x, y, width, height), styles, order in zip(*columns, strict=True):
            self._edges.setdefault(place, (x - across, y - down, x - across + width, y - down + height))
            self._orders.setdefault(place, order)
            if styles and document["nodes"]["nodeType"][place] == 1:
                self._styles.setdefault(place, [strings[each] if each >= 0 else "" for each in styles])
        # The centre of a link that wraps may be on neither of its lines, so use the box of its first line.
        lines: dict[int, list[list[float]]] = {}
        for index, bounds in zip(document["textBoxes"]["layoutIndex"], document["textBoxes"]["bounds"], strict=True):
            lines.setdefault(self._parents[layout["nodeIndex"][index]], []).append(bounds)
        for place, ((x, y, width, height), *others) in lines.items():
            if others and others[-1][1] > y and self._styles.get(place, [""])[-1] == "inline":
                self._edges[place] = (x - across, y - down, x - across + width, y - down + height)
        self._pane = cache(self._find_pane)
        self._covers = [
            (place, edges)
            for place, (_, position, colour, *_) in self._styles.items()
            if position != "static" and colour.startswith("rgb(") and (edges := self._within_pane(place))
        ]

    def visible(self, node: int | None) -> _Edges | None:
        """Return the visible part of a node, or None if it has none."""
        if node is None or (place := self._places.get(node)) is None:
            return None
        edges = self._within_pane(place)
        for cover, covered in self._covers:
            if edges and self._orders[cover] > self._orders[place] and not self._contains(place, cover):
                edges = _without(edges, covered)
        return edges

    def _within_pane(self, place: int) -> _Edges | None:
        return _intersection(self._edges.get(place), self._pane(place))

    def _find_pane(self, place: int) -> _Edges | None:
        parent, own = self._parents[place], self._styles.get(place)
        # The root's overflow applies to the whole screen, and usually so does the body's.
        if parent <= 0 or self._parents[parent] <= 0 or (own and (own[1] == "fixed" or own[3] == "auto")):
            return self._screen
        is_body = self._parents[self._parents[parent]] <= 0
        clips = not is_body and parent in self._styles and self._styles[parent][0] != "visible"
        return self._within_pane(parent) if clips else self._pane(parent)

    def _contains(self, outer: int, place: int) -> bool:
        while place > outer:
            place = self._parents[place]
        return place == outer


def _intersection(one: _Edges | None, other: _Edges | None) -> _Edges | None:
    if not one or not other:
        return None
    edges = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return edges if edges[2] - edges[0] >= 1 and edges[3] - edges[1] >= 1 else None


def _without(edges: _Edges, cover: _Edges) -> _Edges | None:
    """Return the largest box that is left of `edges` when `cover` is taken away."""
    if not _intersection(edges, cover):
        return edges
    left, top, right, bottom = edges
    sides = [(left, top, right, cover[1]), (left, cover[3], right, bottom)]
    sides += [(left, top, cover[0], bottom), (cover[2], top, right, bottom)]
    rest = filter(None, (_intersection(side, edges) for side in sides))
    return max(rest, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=None)
