"""The commands, by subject. What they share is in the package above."""
