#!/bin/sh
# Calls the service with grpcurl, which learns the contract by reflection: examples/grpcurl.sh [HOST:PORT]
set -eu
address=${1:-127.0.0.1:50051}

call() {
    grpcurl -plaintext -emit-defaults -d "$2" "$address" "freecell.v1.FreeCellService/$1"
}

call GetDeal '{"number": 617}'
call ValidateMove '{"game": {"deal_number": 617, "moves_text": "1a"}, "move_text": "2a"}'
call Solve '{"game": {"deal_number": 617}, "solution_kind": "SOLUTION_KIND_NONE"}'
call SolveDeals '{"first": 11981, "last": 11983}'
