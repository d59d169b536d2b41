"""Every statement of a snapshot, with its verdict and its evidence."""
