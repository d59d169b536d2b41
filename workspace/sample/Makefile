.PHONY: check test

check:
	ruff check src tests

test:
	pytest
