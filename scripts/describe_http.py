"""Prints the OpenAPI description of the HTTP port, from a descriptor set that has the protos' comments."""

import json
import sys
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet

PACKAGE = "freecell.v1"
SCALARS = {
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_STRING: {"type": "string"},
    Field.TYPE_INT32: {"type": "integer", "format": "int32"},
    # It is written as a string, which JavaScript cannot round, and read either way.
    Field.TYPE_INT64: {"type": ["string", "integer"], "format": "int64"},
}
DURATION = {"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$", "examples": ["1.5s"]}
ERROR = {
    "type": "object",
    "description": "A failed call, in the form of the Connect protocol.",
    "properties": {
        "code": {"type": "string", "examples": ["invalid_argument"]},
        "message": {"type": "string", "description": "Names the field and the cause, for people."},
        "details": {"type": "array", "items": {"type": "object"}},
    },
}
FAILURE = {
    "description": "The call failed.",
    "headers": {
        "freecell-error-reason": {
            "description": "An `ErrorReason` without its prefix, such as ILLEGAL_MOVE.",
            "schema": {"type": "string"},
        }
    },
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
}
TIMEOUT = {
    "name": "connect-timeout-ms",
    "in": "header",
    "description": "The call's deadline. A search that meets it answers that it is undecided.",
    "schema": {"type": "integer", "minimum": 1},
}


class Commented:
    """A part of a proto file, which knows its comment."""

    def __init__(self, part, comments, path=()):
        self.part, self._comments, self._path = part, comments, path
        lines = comments.get(path, "").splitlines()
        self.comment = "\n".join(line.removeprefix(" ") for line in lines)

    def each(self, kind):
        number = self.part.DESCRIPTOR.fields_by_name[kind].number
        for index, part in enumerate(getattr(self.part, kind)):
            yield Commented(part, self._comments, (*self._path, number, index))


def schema_of(type_name):
    if type_name == ".google.protobuf.Duration":
        return DURATION
    return {"$ref": f"#/components/schemas/{type_name.removeprefix(f'.{PACKAGE}.')}"}


def field_schema(field, oneofs):
    proto, description = field.part, field.comment
    schema = schema_of(proto.type_name) if proto.type_name else SCALARS[proto.type]
    if proto.label == Field.LABEL_REPEATED:
        schema = {"type": "array", "items": schema}
    if proto.HasField("oneof_index") and not proto.proto3_optional:
        description = f"{oneofs[proto.oneof_index].comment} Give it in one way only. {description}"
    return schema | {"description": description}


def message_schema(message):
    oneofs = list(message.each("oneof_decl"))
    properties = {field.part.json_name: field_schema(field, oneofs) for field in message.each("field")}
    return {"type": "object", "description": message.comment, "properties": properties}


def enum_schema(enum):
    values = list(enum.each("value"))
    meanings = "\n".join(f"- `{value.part.name}`: {' '.join(value.comment.split())}" for value in values)
    names = [value.part.name for value in values]
    return {"type": "string", "description": f"{enum.comment}\n\n{meanings}", "enum": names}


def operation(method):
    rpc = method.part
    media, answer = "application/json", "The answer."
    if rpc.server_streaming:
        media = "application/x-ndjson"
        answer = "A chunk a line. A failure after the first line is a last line with the one key `error`."
    return {
        "operationId": rpc.name,
        "description": method.comment,
        "parameters": [{"$ref": "#/components/parameters/Timeout"}],
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": schema_of(rpc.input_type)}},
        },
        "responses": {
            "200": {"description": answer, "content": {media: {"schema": schema_of(rpc.output_type)}}},
            "default": {"$ref": "#/components/responses/Failure"},
        },
    }


def describe(descriptors):
    files = [
        Commented(file, {tuple(at.path): at.leading_comments for at in file.source_code_info.location})
        for file in descriptors.file
    ]
    [service] = [service for file in files for service in file.each("service")]
    name = f"{PACKAGE}.{service.part.name}"
    schemas = {"Error": ERROR}
    for file in files:
        schemas |= {message.part.name: message_schema(message) for message in file.each("message_type")}
        schemas |= {enum.part.name: enum_schema(enum) for enum in file.each("enum_type")}
    return {
        "openapi": "3.1.0",
        "info": {"title": name, "version": PACKAGE.rpartition(".")[2], "description": service.comment},
        "security": [{}, {"key": []}],
        "paths": {
            f"/{name}/{method.part.name}": {"post": operation(method)} for method in service.each("method")
        },
        "components": {
            "schemas": schemas,
            "parameters": {"Timeout": TIMEOUT},
            "responses": {"Failure": FAILURE},
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


if __name__ == "__main__":
    print(json.dumps(describe(FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes())), indent=1))
