// Calls the service from a page of another site, in each of the four ways that connect-web has.
// The server must admit the page's origin with --cors-origin. To name another server, add ?server=URL.

import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { ViolationReason } from "./dist/stubs/freecell/v1/game_pb.js";
import { Verdict } from "./dist/stubs/freecell/v1/search_pb.js";
import { FreeCellService } from "./dist/stubs/freecell/v1/service_pb.js";

const baseUrl = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:8080";
const options = { baseUrl, defaultTimeoutMs: 30_000 };
const transports = {
  "Connect, JSON": createConnectTransport({ ...options, useBinaryFormat: false }),
  "Connect, binary": createConnectTransport({ ...options, useBinaryFormat: true }),
  "gRPC-Web, JSON": createGrpcWebTransport({ ...options, useBinaryFormat: false }),
  "gRPC-Web, binary": createGrpcWebTransport({ ...options, useBinaryFormat: true }),
};

const print = (line) => document.querySelector("pre").append(`${line}\n`);

function printError(caught) {
  const { code, metadata, rawMessage } = ConnectError.from(caught);
  print(`${Code[code]}, ${metadata.get("freecell-error-reason")}: ${rawMessage}`);
}

async function printVerdicts(client, request) {
  for await (const { results } of client.solveDeals(request)) {
    for (const { number, verdict } of results) print(`${number}: ${Verdict[verdict]}`);
  }
}

async function tour(client) {
  const { deal } = await client.getDeal({ number: 617n });
  print(`Column 1: ${deal.position.columns[0].cards.join(" ")}`);

  const game = { start: { case: "dealNumber", value: 617n } };
  const { violation } = await client.validateMove({ game, candidate: { case: "moveText", value: "1h" } });
  print(`1h: ${ViolationReason[violation.reason]}`);

  await printVerdicts(client, { first: 11981n, last: 11983n });

  // A call and a stream fail alike, with a reason for programs and a message for people.
  await client.solve({ game: { ...game, movesText: "J♦ home" } }).catch(printError);
  await printVerdicts(client, { first: 2n, last: 1n }).catch(printError);
}

for (const [name, transport] of Object.entries(transports)) {
  print(`# ${name}`);
  await tour(createClient(FreeCellService, transport)).catch(printError);
}
print("Done.");
