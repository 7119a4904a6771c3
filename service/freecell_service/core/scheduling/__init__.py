"""Who may take how much of the server, and when: admission of calls, and the scheduler of their work.

It may import `solver` and the errors of `calls`.
"""
