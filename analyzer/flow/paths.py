"""Searches that `check` needs. They take plain adjacency, which spares it networkx's import."""

from collections.abc import Collection, Iterable, Mapping

Successors = Mapping[str, Iterable[str]]


def search(successors: Successors, start: str, stopping_at: Collection[str] = ()) -> dict[str, str]:
    """Each node that `start` leads to, with the node from which it was first reached."""
    came_from, queue = {start: start}, [start]
    for node in queue:
        for following in () if node in stopping_at else successors[node]:
            if following not in came_from:
                came_from[following] = node
                queue.append(following)
    return came_from


def on_every_path(successors: Successors, start: str, end: str) -> set[str]:
    """The dominators of `end`, but for itself. There must be a path.

    They are the nodes of any one path that no detour passes by. This takes linear time, where
    networkx's whole dominator tree is quadratic in a long procedure with many jumps.
    """
    came_from, path = search(successors, start), [end]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    path.reverse()
    place = {node: index for index, node in enumerate(path)}
    found, seen, furthest = set(), set(path), 0
    for index, node in enumerate(path[:-1]):
        if furthest == index:
            found.add(node)
        detour = [node]
        while detour:
            for following in successors[detour.pop()]:
                furthest = max(furthest, place.get(following, 0))
                if following not in seen:
                    seen.add(following)
                    detour.append(following)
    return found
