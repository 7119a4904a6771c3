"""The compiled search. Kernels trust their input, allocate nothing and write only to their arguments.

cardsets → state → moves → board → features → evaluation → table, queue → search → beam, plan
"""
