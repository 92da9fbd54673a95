"""The cycles of the phase graph that nothing bounds."""

from collections.abc import Iterator

from ..read.prose.facts import Bounds, Jumps, Repeats
from .analysis import Analysis
from .graph import Flow


def unbounded_retries(analysis: Analysis) -> Iterator[Jumps | Repeats]:
    """The loops with no stated limit that retry after a failure, or have no way out."""
    flow, bounds = analysis.flow, analysis.facts(Bounds)
    if any(analysis.is_standing_rule(bound) for bound in bounds):
        stated = {flow.node(jump.block) for jump in flow.jumps}
    else:
        stated = {flow.node(bound.block) for bound in bounds}
    jumping = set()
    for jump in analysis.facts(Jumps):
        if jump not in flow.jumps or not flow.leads_back(jump):
            continue
        node, _ = flow.jumps[jump]
        jumping.add(jump.block)
        cycle = flow.cycle_through(node)
        # The limit may be the very next step, and so lie just outside the cycle.
        around = {following for part in cycle for following in flow.graph.successors(part)}
        is_endless = jump.certain and not (flow.cases(node) or _has_a_case(flow, cycle))
        if cycle and (jump.after_failure or is_endless) and around.isdisjoint(stated):
            yield jump
    yield from (r for r in analysis.facts(Repeats) if r.unbounded and r.block not in jumping)


def _has_a_case(flow: Flow, cycle: set[str]) -> bool:
    """Whether any step of a cycle branches or exits."""
    *steps, _ = sorted(cycle, key=flow.places.__getitem__) or [""]
    return any(flow.cases(node) or flow.graph.out_degree(node) > 1 for node in steps)
