"""Plans: moves and cuts that are tried on a snapshot, with nothing written."""
