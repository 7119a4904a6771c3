#!/bin/sh
# Runs a command with the solver compiled for this CPU's family, so that what was compiled when the image was
# built fits other machines too. By default Numba compiles for one exact model.
if grep -qw avx2 /proc/cpuinfo; then family=x86-64-v3; else family=generic; fi
export NUMBA_CPU_NAME="$family" NUMBA_CPU_FEATURES=""
exec "$@"
