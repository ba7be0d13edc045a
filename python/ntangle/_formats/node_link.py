"""Node-link JSON, as NetworkX, rustworkx, D3, Cytoscape, graphology and vis.js write it.

Cytoscape's exchange format, CX, is first rewritten in that form. It is a list of aspects, each of which may
come in several pieces. Source: the "Cytoscape Exchange Format Specification", versions 1 and 2.
"""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from ntangle import _core
from ntangle._errors import InputError, LimitError, NotANetwork
from ntangle._formats.format import Request
from ntangle._formats.links import payload_draft
from ntangle._formats.options import ReadOptions, library_errors
from ntangle._network import Draft
from ntangle._tables import id_text
from ntangle._words import listed

_ID_KEYS = ("id", "key", "name", "label")
_END_KEYS = (("source", "target"), ("from", "to"))
_CX_NUMBERS = {"double": float, "integer": int, "long": int}


def read(request: Request) -> list[Draft]:
    text, options = request.data, request.options
    try:
        # The parser notices Ctrl-C only when it calls into Python.
        document = json.loads(text, strict=False, object_hook=lambda item: item)
    except RecursionError:
        raise LimitError("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is broken or cut short ({error.msg})") from None
    except ValueError as error:
        raise InputError(f"the JSON is broken ({error})") from None
    if isinstance(document, dict):
        document = document.get("graphs", document)
    if (
        isinstance(document, dict)
        and document
        and all(key.isdigit() for key in document)
        and all(map(_is_pairs, document.values()))
    ):
        # A collection of edge lists by number, as Karate Club's data sets are.
        return [replace(_draft({"links": links}, options), name=key) for key, links in document.items()]
    if _is_cx(document):
        document = _cx_as_node_link(document)
    elif isinstance(document, list) and document and isinstance(first := document[0], dict):
        if isinstance(first.get("data"), dict) and first.keys().isdisjoint(
            ("nodes", "links", "edges", "elements")
        ):
            document = {"elements": document}
        elif _end_keys(first, options):
            document = {"links": document}
    graphs = document if isinstance(document, list) and document else [document]
    return [_draft(graph, options) for graph in graphs]


def _is_pairs(links: Any) -> bool:
    return isinstance(links, list) and all(isinstance(link, list) and len(link) == 2 for link in links)


def _end_keys(link: dict[str, Any], options: ReadOptions) -> tuple[str, str] | None:
    given = (str(options.source or "source"), str(options.target or "target"))
    choices = [given] if options.names_ends and not options.remembered else [given, *_END_KEYS]
    return next((pair for pair in choices if set(pair) <= link.keys()), None)


def _unwrapped(graph: Any) -> tuple[dict[str, Any], str]:
    """The object that holds the nodes and the links, and the key of the links."""
    if not isinstance(graph, dict):
        raise NotANetwork("the JSON has no 'links' or 'edges'")
    if isinstance(graph.get("elements"), list):
        items = list(map(_flat, graph["elements"]))
        graph = {
            "nodes": [item for item in items if "source" not in item],
            "edges": [item for item in items if "source" in item],
        }
    for wrapper in ("elements", "graph"):
        if "nodes" not in graph and isinstance(graph.get(wrapper), dict):
            graph = graph[wrapper] if {"nodes", "edges"} & graph[wrapper].keys() else graph
    for key in ("links", "edges", "adjacency"):
        if isinstance(graph.get(key), list):
            return graph, key
    if isinstance(graph.get("nodes"), list):
        raise InputError(f"the JSON has nodes, but no 'links' or 'edges', only {listed(graph, spell=repr)}")
    raise NotANetwork("the JSON has no 'links' or 'edges'")


def _draft(document: Any, options: ReadOptions) -> Draft:
    graph, key = _unwrapped(document)
    nodes = graph.get("nodes") or graph.get("vertices") or []
    if isinstance(nodes, dict):
        nodes = [{**_flat(node), "id": name} for name, node in nodes.items()]
    if not isinstance(nodes, list):
        raise InputError("the JSON's 'nodes' is not a list")
    nodes = [_flat(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    options.limits.check("nodes", len(nodes))
    options.limits.check("edges", len(graph[key]))
    id_keys = [key for key in _ID_KEYS if all(key in node for node in nodes)]
    id_key = id_keys[0] if id_keys else None
    ids = [_id(node[id_key]) for node in nodes] if id_key else []
    links = _adjacency_links(graph[key], ids) if key == "adjacency" else list(map(_link, graph[key]))
    ends = _end_keys(links[0], options) if links else _END_KEYS[0]
    if ends is None:
        raise InputError(
            f"a link has only {listed(links[0], spell=repr) or 'a value'}; name the keys of its ends "
            "with source= and target="
        )
    try:
        named = [end for pair in map(itemgetter(*ends), links) for end in pair]
    except KeyError as error:
        raise InputError(f"a link has no {error}; name its keys with source= and target=") from None
    texts = list(map(_id, named))
    are_ids = id_key == "id" or all(type(node.get(id_key or "")) is int for node in nodes)
    if len(id_keys) > 1 and not _are_positions(named, len(nodes)):
        # graphology's links name the key of a node, even if it has an id too, and D3's may name any value.
        id_keys.sort(key=lambda one: one != "key")
        wanted = set(texts)
        others = ((one, [id_text(node[one]) for node in nodes]) for one in id_keys)
        id_key, ids = next((one for one in others if wanted <= set(one[1])), (id_key, ids))
    for node in nodes if id_key == "id" else ():
        del node["id"]
    ids, pairs, notes = _resolve(named, texts, ids, len(nodes), are_ids)
    nodes += [{}] * (len(ids) - len(nodes))
    listing = _core.Listing(ids, pairs, None, True)
    listing.matrix = key == "adjacency"
    kind = graph["options"].get("type") if isinstance(graph.get("options"), dict) else None
    directed = graph.get("directed", {"directed": True, "undirected": False}.get(str(kind)))
    # An adjacency lists each undirected edge from both its ends.
    if directed is not None and (directed or not listing.matrix):
        listing.declare(bool(directed))
    draft = payload_draft(listing, nodes, links, options, (*ends, "id", "key"))
    draft.notes = notes
    return draft


def _flat(item: Any) -> dict[str, Any]:
    """A node or a link with the values that some writers keep one level down lifted up."""
    if not isinstance(item, dict):
        return {}
    for inner in ("data", "attributes", "metadata"):
        if inner in item and isinstance(item[inner], dict | None):
            item = {**(item.pop(inner) or {}), **item}
    return dict(item)


def _link(item: Any) -> dict[str, Any]:
    if isinstance(item, list) and len(item) >= 2:
        return {**_flat(item[-1]), "source": item[0], "target": item[1]}
    return _flat(item)


def _adjacency_links(rows: list[Any], ids: list[str]) -> list[dict[str, Any]]:
    if len(rows) != len(ids) or not all(
        isinstance(row, list) and all(isinstance(link, dict) for link in row) for row in rows
    ):
        raise InputError("the JSON's 'adjacency' must have a list of neighbours for each node")
    return [
        {**link, "source": node, "target": link.get("id")}
        for node, row in zip(ids, rows, strict=True)
        for link in row
    ]


def _id(value: Any) -> str:
    """A value as an id. D3 replaces the ends of a link by their nodes, and JSON turns a tuple into a list."""
    if isinstance(value, dict):
        value = next((value[key] for key in (*_ID_KEYS, "index") if key in value), None)
    if value is None:
        raise InputError("a node or the end of a link has no id")
    return str(tuple(value)) if isinstance(value, list) else id_text(value)


def _are_positions(named: list[Any], count: int) -> bool:
    return count > 0 and all(type(end) is int and 0 <= end < count for end in named)


def _resolve(
    named: list[Any], texts: list[str], ids: list[str], count: int, are_ids: bool
) -> tuple[list[str], Any, tuple[str, ...]]:
    """The ids, the links as positions, and any note. The ends name ids or, in older files, positions."""
    places = {name: place for place, name in enumerate(ids)}
    if _are_positions(named, count) and (not are_ids or not places.keys() >= set(texts)):
        distinct = len(places) == count
        return (
            ids if distinct else list(map(str, range(count))),
            np.array(named, np.uint32).reshape(-1, 2),
            (),
        )
    if len(ids) < count:
        raise InputError("the nodes have no 'id', and the links do not give their positions")
    if len(places) < count:
        raise InputError(
            f"two nodes have the id {next(name for place, name in enumerate(ids) if places[name] != place)!r}"
        )
    pairs = np.array([places.setdefault(text, len(places)) for text in texts], np.uint32).reshape(-1, 2)
    added = len(places) - count if count else 0
    return list(places), pairs, (f"nodes that only edges name were added ({added})",) * (added > 0)


def _is_cx(document: Any) -> bool:
    """Whether a document is CX. Unlike a list of graphs, it has the nodes and the edges in separate items."""
    if not isinstance(document, list) or not all(isinstance(item, dict) for item in document):
        return False
    pieces = (
        piece
        for item in document
        for name, piece in item.items()
        if len(item) == 1 and name in ("nodes", "edges") and isinstance(piece, list)
    )
    marked = any(item.keys() & {"CXVersion", "numberVerification"} for item in document)
    return marked or any(
        isinstance(one, dict) and one.keys() & {"@id", "s"} for piece in pieces for one in piece[:1]
    )


def _cx_as_node_link(document: list[dict[str, Any]]) -> dict[str, Any]:
    aspects = defaultdict[str, list[Any]](list)
    for item in document:
        for name, elements in item.items():
            aspects[name] += elements if isinstance(elements, list) else []
    with library_errors("CX file"):
        return {f"{owner}s": _cx_elements(aspects, owner) for owner in ("node", "edge")}


def _cx_elements(aspects: defaultdict[str, list[Any]], owner: str) -> list[dict[str, Any]]:
    """The nodes or the edges. Their attributes are an aspect in version 1, and under ``v`` in version 2."""
    declared = {
        name: about
        for one in aspects["attributeDeclarations"]
        for name, about in one.get(f"{owner}s", {}).items()
    }
    names = {about["a"]: name for name, about in declared.items() if "a" in about}
    defaults = {name: about["v"] for name, about in declared.items() if "v" in about}
    separate = defaultdict[Any, dict[str, Any]](dict)
    for one in aspects[f"{owner}Attributes"]:
        number, value = _CX_NUMBERS.get(one.get("d")), one.get("v")
        for whose in one["po"] if isinstance(one["po"], list) else [one["po"]]:
            separate[whose][one["n"]] = number(value) if number and value not in (None, "", "null") else value
    short = {"n": "name", "r": "represents"} if owner == "node" else {"i": "interaction"}
    elements = []
    for one in aspects[f"{owner}s"]:
        own_id = one.get("@id", one.get("id"))
        values = (
            defaults
            | {long: one[key] for key, long in short.items() if key in one}
            | separate.get(own_id, {})
        )
        values |= {names.get(key, key): value for key, value in (one.get("v") or {}).items()}
        elements.append(
            values | ({"id": own_id} if owner == "node" else {"source": one["s"], "target": one["t"]})
        )
    return elements
