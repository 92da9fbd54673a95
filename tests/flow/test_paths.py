import random

import networkx as nx

from asymmetry.flow.paths import on_every_path


def test_a_node_is_on_every_path_if_removing_it_cuts_the_end_off():
    chance = random.Random(0)
    for _ in range(150):
        nodes = [str(number) for number in range(chance.randint(2, 12))]
        start, end = nodes[0], nodes[-1]
        graph = nx.path_graph(nodes, nx.DiGraph)
        graph.add_edges_from(chance.choices([*nodes, "aside"], k=2) for _ in range(5))
        cuts = {
            node
            for node in nodes[1:-1]
            if not nx.has_path(nx.restricted_view(graph, [node], []), start, end)
        }
        assert on_every_path(graph, start, end) == {start, *cuts}
