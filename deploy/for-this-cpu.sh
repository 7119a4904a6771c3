#!/bin/sh
# Runs a command with the solver compiled for this CPU's family, so that what was compiled when the image was
# built fits other machines too. By default Numba compiles for one exact model.
family=x86-64-v3
# A virtual machine may hide any one of the features that make up the family. Linux calls LZCNT "abm".
for feature in avx avx2 bmi1 bmi2 f16c fma abm movbe xsave; do
    grep -qw "$feature" "${CPUINFO:-/proc/cpuinfo}" || family=generic
done
export NUMBA_CPU_NAME="$family" NUMBA_CPU_FEATURES=""
exec "$@"
