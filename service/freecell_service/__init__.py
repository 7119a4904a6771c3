"""The FreeCell service: rules, solver, analysis, gRPC server and command line."""
