"""Finding cycles, and the lightest set of links whose removal breaks one."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from heapq import heapify, heappop, heappush
from itertools import accumulate, pairwise
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
Pair = tuple[str, str]
Weights = Mapping[Pair, int]

EXACT_LIMIT = 10
"""The most members for which every order is tried, in effect."""

_SIFTING_PASSES = 8


def strong_components(onward: Mapping[Node, Collection[Node]]) -> list[set[Node]]:
    """Return the sets of two or more nodes that all reach each other, in no fixed order.

    This is Kosaraju's algorithm. Loading a library of graphs for it would take longer than most checks do.
    """
    inward: dict[Node, list[Node]] = defaultdict(list)
    for node, others in onward.items():
        for other in others:
            inward[other].append(node)
    placed = set[Node]()
    last_finished_first = _finishing_order(list(inward), inward, set())[::-1]
    components = [set(_finishing_order([node], onward, placed)) for node in last_finished_first]
    return [nodes for nodes in components if len(nodes) > 1]


def _finishing_order(starts: Iterable[Node], links: Mapping[Node, Iterable[Node]], seen: set[Node]) -> list[Node]:
    """Return the unseen nodes that some lead to, each after all that it leads on to, and add them to those seen."""
    finished: list[Node] = []
    path: list[Node] = []
    untried = [iter(starts)]
    while untried:
        for node in untried[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                untried.append(iter(links.get(node, ())))
                break
        else:
            untried.pop()
            finished += [path.pop()] if path else []
    return finished


def onward_from(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    onward: dict[str, list[str]] = defaultdict(list)
    for source, target in pairs:
        if source != target:
            onward[source].append(target)
    return onward


def heights(pairs: Iterable[Pair]) -> dict[str, int]:
    """Return the length of the longest way down from each end of some links with no cycle."""
    onward = onward_from(pairs)
    layers: dict[str, int] = {}
    for path in TopologicalSorter(onward).static_order():
        layers[path] = max((layers[target] + 1 for target in onward.get(path, ())), default=0)
    return layers


def cycles_among(pairs: Iterable[Pair]) -> list[set[str]]:
    return strong_components(onward_from(pairs))


def lightest_cut(weights: Weights) -> list[Pair]:
    """Return links whose removal leaves no cycle, none needless.

    Past `EXACT_LIMIT` members, a lighter cut may exist.
    """
    members = sorted({end for pair in weights for end in pair})
    exact = len(members) <= EXACT_LIMIT
    order = _best_order(members, weights) if exact else _sift(_greedy_order(members, weights), weights)
    return sorted(_needed(order, weights))


def cut_of_all_cycles(weights: Weights) -> set[Pair]:
    """Return the lightest cut of each cycle among some links."""
    cycles = (
        {pair: weights[pair] for pair in weights if members.issuperset(pair)} for members in cycles_among(weights)
    )
    return {pair for cycle in cycles for pair in lightest_cut(cycle)}


def _best_order(members: Sequence[str], weights: Weights) -> list[str]:
    """Return the order with the least weight running backwards, from the best order of each subset."""
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for subset in range(1, 1 << len(members)):
        options = ((last, *best[subset ^ 1 << bit]) for bit, last in enumerate(members) if subset >> bit & 1)
        best.append(
            min(
                (cost + sum(weights.get((last, other), 0) for other in order), (*order, last))
                for last, cost, order in options
            )
        )
    return list(best[-1][1])


def _balances(weights: Weights) -> dict[str, dict[str, int]]:
    """Return, for each member and neighbour, the weight that runs to the neighbour less the weight that runs back."""
    balances: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for (source, target), weight in weights.items():
        balances[source][target] += weight
        balances[target][source] -= weight
    return balances


def _greedy_order(members: Sequence[str], weights: Weights) -> list[str]:
    """Again and again, take the member that the rest need least, set against how much it needs them."""
    balances = _balances(weights)
    needed = {member: -sum(balances[member].values()) for member in members}
    heap = [(weight, member) for member, weight in needed.items()]
    heapify(heap)
    order: list[str] = []
    while heap:
        weight, member = heappop(heap)
        if needed.get(member) != weight:
            continue
        del needed[member]
        order.append(member)
        for other, balance in balances[member].items():
            if other in needed:
                needed[other] -= balance
                heappush(heap, (needed[other], other))
    return order


def _sift(order: list[str], weights: Weights) -> list[str]:
    """Move each member to its best place among its neighbours, until none gains by moving."""
    balances = _balances(weights)
    for _ in range(_SIFTING_PASSES):
        places = {member: float(index) for index, member in enumerate(order)}
        for member in order:
            around = sorted((places[other], balance) for other, balance in balances[member].items())
            costs = list(accumulate((balance for _, balance in around), initial=0))
            now = sum(balance for place, balance in around if place < places[member])
            if min(costs) < now:
                marks = [around[0][0] - 1, *(place for place, _ in around), around[-1][0] + 1]
                places[member] = sum(list(pairwise(marks))[costs.index(min(costs))]) / 2
        before, order = order, sorted(order, key=places.__getitem__)
        if order == before:
            break
    return order


def _needed(order: Sequence[str], weights: Weights) -> list[Pair]:
    """Return the links that run against the order, after sparing, heaviest first, those that close no cycle."""
    index = {member: place for place, member in enumerate(order)}
    reach = [1 << place for place in range(len(order))]
    backward: list[Pair] = []
    for source, target in sorted(weights, key=lambda pair: -index[pair[0]]):
        if index[source] < index[target]:
            reach[index[source]] |= reach[index[target]]
        else:
            backward.append((source, target))
    cut: list[Pair] = []
    for source, target in sorted(backward, key=lambda pair: (-weights[pair], pair)):
        bit, gained = 1 << index[source], reach[index[target]]
        if gained & bit:
            cut.append((source, target))
        else:
            reach = [reached | gained if reached & bit else reached for reached in reach]
    return cut
