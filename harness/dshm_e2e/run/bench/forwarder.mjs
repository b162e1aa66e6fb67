// The baseline for the relay: joins the two sockets that ask for the same path, and checks nothing.
import { createRequire } from "node:module";

const [modules, port] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
// ws would unmask in JavaScript without a word if this were missing.
require("bufferutil");
const { WebSocketServer } = require("ws");

const waiting = new Map();
new WebSocketServer({ host: "127.0.0.1", port: Number(port) }).on("connection", (socket, { url }) => {
  const other = waiting.get(url);
  if (!other) return waiting.set(url, socket);
  socket.on("message", (data) => other.send(data));
  other.on("message", (data) => socket.send(data));
});
