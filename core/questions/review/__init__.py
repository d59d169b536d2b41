"""A review: a challenger proposes from a brief, a defender answers, and a judge rules. All of it is inferred."""
