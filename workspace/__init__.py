"""The only code that touches disk, git, the clipboard, an editor or the network."""
