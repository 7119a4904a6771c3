"""What each RPC does: its handler, and the decoding, encoding and errors that handlers share.

It may import `game`, `solver`, `analysis`, `proof` and the contract.
"""
