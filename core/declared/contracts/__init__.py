"""Reading contracts: Markdown to passages, passages to sentences, and sentences to declared facts."""
