"""What the repository says about itself in contracts, notes, deliverables, configs and CODEOWNERS."""
