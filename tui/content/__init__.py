"""Pure functions from facts to the rows and detail that panes show."""
