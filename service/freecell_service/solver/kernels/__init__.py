"""The compiled search. Kernels trust their input, allocate nothing, and write only to their arguments.

The game      cardsets, frame, building, state, moves, board, deals, pruning
Evaluation    features, evaluation
Storage       tree, queue, search
Searching     flood (proves), scouting, dive (wins), beam (shortens), schedule
Outlines      outline, stage, explorer, prover
Shortest      bound, digging, astar
Solutions     plan, spelling
From Python   entry
"""
