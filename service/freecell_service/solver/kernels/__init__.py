"""The compiled search. Kernels trust their input, allocate nothing, and write only to their arguments.

The game      cardsets, frame, building, state, moves, board, deals, pruning, relaxed
Evaluation    features, evaluation
Storage       tree, queue, search
Searching     flood and probe (prove), scouting, dive (wins), beam (shortens), schedule
Shortest      bound, digging, astar
Solutions     plan, spelling
From Python   entry
"""
