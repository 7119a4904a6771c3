"""Stubs that scripts/generate-stubs makes from protos/. Do not edit them."""
