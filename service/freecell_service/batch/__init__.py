"""All that stores results: sweep files, survey folders, and the lists of deals that they are for.

It may import `game`, `library` and the solver's traits. The commands in `cli` drive it, and talk to the user.
"""


class BatchError(Exception):
    """The work cannot go on. The message is one line for the user."""
