"""What the code and the manifests say of a setting: its literal defaults, and the least version of a language."""
