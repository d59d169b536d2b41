"""What commands add to an edge that is a note's relation or a deliverable's need."""

from ..core.model import Edge
from .forms import Json, edge_json


def typed_edge_json(edge: Edge) -> Json:
    return edge_json(edge) | ({"relation": edge.relation, "severity": edge.severity} if edge.relation else {})


def describe_relation(edge: Edge) -> str:
    """Such as `needs (breaks)`. Empty for any other edge."""
    return f"{edge.relation} ({edge.severity})" if edge.relation else ""
