"""The ways to reach the core, each a thin adapter, and the life of the server that holds them."""
