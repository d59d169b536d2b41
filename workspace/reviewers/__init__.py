"""Who reads a brief in a review: an endpoint, or the user's own coding agent."""
