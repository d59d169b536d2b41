"""Architecture rules, as contracts and the config state them."""
