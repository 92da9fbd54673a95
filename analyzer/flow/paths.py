"""What every path between two nodes has in common."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx


def on_every_path(graph: "nx.DiGraph[str]", start: str, end: str) -> set[str]:
    """The dominators of `end`, but for itself. There must be a path.

    They are the nodes of any one path that no detour passes by. This takes linear time, where
    networkx's whole dominator tree is quadratic in a long procedure with many jumps.
    """
    import networkx as nx

    path = nx.shortest_path(graph, start, end)
    place = {node: index for index, node in enumerate(path)}
    found, seen, furthest = set(), set(path), 0
    for index, node in enumerate(path[:-1]):
        if furthest == index:
            found.add(node)
        detour = [node]
        while detour:
            for following in graph.successors(detour.pop()):
                furthest = max(furthest, place.get(following, 0))
                if following not in seen:
                    seen.add(following)
                    detour.append(following)
    return found
