"""The signs in a change that a contract's line is out of date. The hook and the explorer choose their lines by them."""
