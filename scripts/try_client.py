"""Uses a client that was installed alone, for check-installs. Its argument is a server's address."""

import asyncio
import sys
from importlib import metadata, resources

import freecell

ALLOWED = {"freecell-client", "grpcio", "protobuf", "typing-extensions"}  # grpcio needs the last


async def count_solvable(address: str) -> int:
    async with freecell.AsyncClient(address) as client:
        results = [result async for result in client.solve_deals(11980, 11984)]
    return sum(result.verdict == freecell.Verdict.VERDICT_SOLVABLE for result in results)


def index_of_illegal_move(client: freecell.Client, moves: str) -> int | None:
    try:
        client.solve(617, moves)
    except freecell.IllegalMoveError as error:
        return error.index
    return None


def main(address: str) -> None:
    installed = {package.name.replace("_", "-") for package in metadata.distributions()}
    assert installed <= ALLOWED, installed
    assert resources.files("freecell").joinpath("py.typed").is_file()
    assert resources.files("freecell.v1").joinpath("game_pb2.pyi").is_file()
    with freecell.Client(address, timeout=120) as client:
        assert client.validate_game(617, client.solve(617, time_limit=10).solution.moves).won
        assert index_of_illegal_move(client, "1a 2a") == 1
    assert asyncio.run(count_solvable(address)) == 4
    print(
        f"ok: the client alone, protobuf {metadata.version('protobuf')}, grpcio {metadata.version('grpcio')}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
