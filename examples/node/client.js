// Calls the service from Node, with nothing but protos/: npm ci && node client.js [HOST:PORT]
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const definition = protoLoader.loadSync("freecell/v1/service.proto", {
  includeDirs: [fileURLToPath(new URL("../../protos", import.meta.url))],
  longs: Number, // every deal number fits in a double
  enums: String,
  defaults: true,
});
const { FreeCellService } = grpc.loadPackageDefinition(definition).freecell.v1;
const client = new FreeCellService(process.argv[2] ?? "127.0.0.1:50051", grpc.credentials.createInsecure());

const TIMEOUT_MS = 30_000;
const call = (method, request) =>
  promisify(client[method]).call(client, request, { deadline: Date.now() + TIMEOUT_MS });

const { deal } = await call("getDeal", { number: 617 });
console.log(`Column 1: ${deal.position.columns[0].cards.join(" ")}`);

// An illegal move is an answer, not an error.
const game = { dealNumber: deal.number };
const turn = await call("validateMove", { game, move: { source: "PILE_COLUMN_1", destination: "PILE_FOUNDATION" } });
console.log(`1h: ${turn.legal ? "legal" : turn.violation.reason}`);

const { verdict, solution } = await call("solve", { game });
const replay = await call("validateGame", { game: { ...game, moves: solution.moves } });
console.log(`617: ${verdict}, and its solution ${replay.won ? "wins" : "fails"}`);

for await (const chunk of client.solveDeals({ first: 11981, last: 11983 })) {
  for (const result of chunk.results) console.log(`${result.number}: ${result.verdict}`);
}

// An error's stable reason is in a trailer.
try {
  await call("getDeal", { number: 0 });
} catch (error) {
  console.log(`0: ${grpc.status[error.code]}, ${error.metadata.get("freecell-error-reason")[0]}`);
}

client.close();
