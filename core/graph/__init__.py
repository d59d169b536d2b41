"""The imports set beside what is declared: boundaries, edges, cycles and the map."""
