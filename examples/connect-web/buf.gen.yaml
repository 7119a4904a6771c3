version: v2
inputs:
  - directory: ../../protos
plugins:
  - local: protoc-gen-es
    out: dist/stubs
    opt: target=js
