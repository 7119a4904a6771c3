"""The compiled search. Kernels trust their input, allocate nothing, and write only to their arguments.

The game      cardsets, state, moves, board, deals
Evaluation    features, evaluation
Storage       table, queue, search
Searching     sweep (proves), scouting, dive (wins), beam (shortens), schedule
Solutions     plan, spelling
From Python   entry
"""
