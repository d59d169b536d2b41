"""Deliverables: directories whose `deliverable.yaml` declares what they need of each other."""
