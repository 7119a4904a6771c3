"""Our own JSON mapping gives what protobuf's gives, errors included."""

import json

import pytest
from google.protobuf import json_format
from hypothesis import given, settings
from hypothesis import strategies as st

from freecell_service.core import METHODS, RefusalError
from freecell_service.transports.http import json_codec
from tests.http.test_calls import REQUESTS
from tests.rpc.calls import call

ODD = st.sampled_from(
    [None, True, 0, -1, 1.0, 1.5, 2**31, 2**63, "", "7", "-7", " 7", "\u0667", "\ud800", "5s", [], {}]
)


def values(field):
    if field.enum_type:
        one = st.sampled_from([value.name for value in field.enum_type.values])
    elif field.message_type:
        one = (
            st.just("1.5s")
            if field.message_type.name == "Duration"
            else st.deferred(lambda: objects(field.message_type))
        )
    else:
        one = {field.TYPE_STRING: st.just("3a"), field.TYPE_BOOL: st.booleans()}.get(
            field.type, st.integers(0, 9)
        )
    usual = st.lists(one, max_size=2) if field.is_repeated else one
    return st.integers(0, 9).flatmap(lambda roll: usual if roll < 9 else ODD)


def objects(descriptor):
    pairs = [
        st.tuples(st.sampled_from([each.name, each.json_name]), values(each)) for each in descriptor.fields
    ]
    return st.lists(st.one_of(pairs), max_size=3).map(dict)


def outcome(parse, method, body):
    try:
        return parse(method, body)
    except RefusalError as refusal:
        return str(refusal)


@pytest.mark.parametrize("rpc", ["ValidateMove", "Solve", "SolveDeals", "PickDeal"])
@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.data())
def test_a_request_is_read_as_protobuf_reads_it(rpc, data):
    body = json.dumps(data.draw(objects(METHODS[rpc].request_type.DESCRIPTOR))).encode()
    assert outcome(json_codec.parse, METHODS[rpc], body) == outcome(json_codec._parse_any, METHODS[rpc], body)


@pytest.mark.parametrize("rpc", [*REQUESTS, "GetServerInfo"])
def test_an_answer_is_written_as_protobuf_writes_it(server, rpc):
    answer = call(server.stub, rpc, **REQUESTS.get(rpc, {}))
    expected = json_format.MessageToDict(answer, always_print_fields_with_no_presence=True)
    assert json.loads(json_codec.dump(answer)) == expected
