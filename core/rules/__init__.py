"""Every rule with its status, and drafts of new ones."""
