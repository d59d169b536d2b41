"""Finding definitions by name, and resolving the references to them."""
