"""A client for the FreeCell service."""
