"""What a reader proposes: its values, the reply that it comes in, and the file that keeps it."""
