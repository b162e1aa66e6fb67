// The harness's hands inside DSH: it plays the desktop, reads the journal, and watches the plugin's calls.
// Each operation is POST /<name> with a JSON object.
import { ChildProcess } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer, json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const name = "dshm-probe";
export const inject = ["sessionController", "workspaceRegistry", "sessions", "agents", "attachments"];

const WATCHED = [
  "list", "projections", "follow", "page", "modelCatalog", "attachment",
  "create", "prompt", "updateQueue", "cancel", "rename", "selectModel",
];

// Trapped like a method, though DSH takes its steps by itself.
const STEP = "step";

function watched(method) {
  if (!WATCHED.includes(method)) throw new Error(`${method} is not one of ${WATCHED.join(", ")}`);
  return method;
}

/** Empty for what is not a process, or is one no longer. */
function processStatus(pid) {
  try {
    return readFileSync(`/proc/${pid}/status`, "utf8");
  } catch {
    return "";
  }
}

// From the profile: the names of the plugin's process, and the line with which it says that it came up.
const PLUGIN = JSON.parse(process.env.DSHM_PLUGIN);
// The harness finds the plugin by one file, and keeps it down by another, which outlasts a restart of DSH.
const PLUGIN_PID = `${process.env.DSHM_PROBE_DIRECTORY}/plugin.pid`;
const PLUGIN_DOWN = `${process.env.DSHM_PROBE_DIRECTORY}/plugin.down`;
const PLUGIN_EXIT = `${process.env.DSHM_PROBE_DIRECTORY}/plugin.exit`;
// Runs in the place of a plugin that must stay down. It drops what DSH says meanwhile, as a dead plugin would.
// Since it says that it came up, the bridge starts the real one as soon as it has ended.
const PLACEHOLDER = ["sh", "-c", `[ -z "$0" ] || printf '%s\\n' "$0"; exec cat >/dev/null`, PLUGIN.ready];
const RELEASE_CHECK_MS = 5;

// What moves the computer's clocks and watches its writes.
// The plugin gets it whatever its bridge passes on, and the agent's commands do not.
const PRELOAD = process.env.DSHM_CLOCK ? ["LD_PRELOAD", "DSHM_CLOCK", "DSHM_WRITES", "DSHM_WRITES_UNDER"] : [];
const PRELOAD_VARIABLES = PRELOAD.map((key) => `${key}=${process.env[key]}`);
for (const key of PRELOAD) delete process.env[key];

// A shell command of the agent's is one word, and may end in the plugin's path.
const namesPlugin = (word) => PLUGIN.process.includes(word.replace(/^\S*\//, ""));

// This is done on import, since the bridge's `apply` may run before ours.
rmSync(PLUGIN_PID, { force: true });
const spawn = ChildProcess.prototype.spawn;
ChildProcess.prototype.spawn = function (options) {
  if (!options.args.some(namesPlugin)) return spawn.call(this, options);
  if (existsSync(PLUGIN_DOWN)) {
    const check = setInterval(() => existsSync(PLUGIN_DOWN) || this.stdin.end(), RELEASE_CHECK_MS);
    this.on("close", () => clearInterval(check));
    return spawn.call(this, { ...options, file: "/bin/sh", args: PLACEHOLDER });
  }
  const status = spawn.call(this, { ...options, envPairs: [...options.envPairs, ...PRELOAD_VARIABLES] });
  if (!this.pid) return status;
  writeFileSync(PLUGIN_PID, String(this.pid));
  this.on("exit", (code, signal) => {
    writeFileSync(PLUGIN_EXIT, signal ? `by ${signal}` : `with status ${code}`);
    // When DSH reloads the bridge, a successor may have started already.
    if (existsSync(PLUGIN_PID) && readFileSync(PLUGIN_PID, "utf8") === String(this.pid)) rmSync(PLUGIN_PID);
  });
  // The harness may have looked for the plugin just before its id was written.
  if (existsSync(PLUGIN_DOWN)) this.kill("SIGKILL");
  return status;
};

const MAX_CALLS = 10_000;

const failure = (code) => Object.assign(new Error("The probe failed this call."), { code });

/** Holds one call, before DSH has it or before the plugin has its result. */
async function spring(trap, call) {
  trap.armed = false;
  const result = trap.after ? await call() : undefined;
  trap.caught = true;
  const { code, seconds = 0 } = await trap.decided;
  await Promise.race([trap.healed, sleep(seconds * 1000)]);
  if (code) throw failure(code);
  return trap.after ? result : call();
}

export function apply(ctx, config) {
  const controller = ctx.sessionController;
  const originals = Object.fromEntries(WATCHED.map((method) => [method, controller[method].bind(controller)]));
  const own = (method, request) => originals[method](request, new AbortController().signal);
  const counts = {};
  const faults = new Map();
  const traps = new Map();
  let calls;
  let desktop;

  for (const method of WATCHED) {
    controller[method] = (...args) => {
      counts[method] = (counts[method] ?? 0) + 1;
      const trap = traps.get(method);
      const trapped = trap?.armed ?? false;
      const sessionId = args[0]?.sessionId ?? args[0]?.address?.sessionId;
      if (calls?.length < MAX_CALLS) calls.push({ time: Date.now(), method, sessionId, trapped });
      if (trapped) return spring(trap, () => originals[method](...args));
      const fault = faults.get(method);
      if (!fault) return originals[method](...args);
      fault.struck += 1;
      if (fault.code) throw failure(fault.code);
      if (method !== "follow") return fault.released.then(() => originals[method](...args));
      return (async function* () {
        await fault.released;
        yield* originals.follow(...args);
      })();
    };
  }

  ctx.on("agent/pre-step", (_, next) => (traps.get(STEP)?.armed ? spring(traps.get(STEP), next) : next()));

  const operations = {
    ping: () => true,
    date: () => Date.now(),
    version: () => JSON.parse(readFileSync(ctx.get("profileContext").installAnchor, "utf8")).version,
    call: ({ method, request }) => own(method, request),
    flush: ({ sessionId }) => ctx.sessions.flush(ctx.sessions.get(sessionId)),
    workspace: async ({ title }) => (await ctx.workspaceRegistry.create(mkdtempSync(config.workspaces), title)).id,
    workspaces: () => ctx.workspaceRegistry.list().map(({ id, title, path }) => ({ id, name: title, path })),
    deleteWorkspace: ({ id }) => ctx.workspaceRegistry.delete(id),
    idle: ({ sessionId }) => ctx.agents.get(sessionId)?.whenIdle(),
    archive: ({ sessionId }) => ctx.workspaceRegistry.archiveSession(sessionId),
    async retire({ sessionId }) {
      const agent = ctx.agents.get(sessionId);
      if (agent) await own("cancel", { sessionId });
      await agent?.whenIdle();
      await operations.archive({ sessionId });
    },
    async compact({ sessionId }) {
      const run = ctx.get("commands").execute(ctx.agents.get(sessionId), "/compact", [], new AbortController().signal);
      return (await run).result;
    },
    async cards({ sessionId }) {
      const { cards } = await (desktop ??= connectDesktop(ctx));
      return [...cards.values()].filter((card) => card.agentId === sessionId && card.event === "user-questions/request");
    },
    answer: async ({ eventId, answers }) => (await desktop).reply(eventId, { answers }),
    file: async ({ ref }) => (await buffer(await ctx.attachments.readFileStream(ref))).toString("base64"),
    async journal({ sessionId }) {
      const address = { kind: "session", sessionId };
      let page;
      // Only the first frame: pulling a second would wake the chat.
      for await (page of own("follow", { address, maxMessages: 100 })) break;
      const throughSeq = page.cursor;
      let records = page.records;
      while (page.hasMore) {
        page = await own("page", { address, throughSeq, beforeSeq: records[0].event.seq, maxMessages: 100 });
        records = page.records.concat(records);
      }
      return records.map((record) => record.event);
    },
    // What the journal does not hold yet, or not in one piece.
    async present({ sessionId }) {
      const request = { address: { kind: "session", sessionId }, maxMessages: 1, assistantStream: true };
      for await (const { projections, assistantStream } of await own("follow", request)) {
        const { title = null, inbox = {} } = projections.values;
        const archived = ctx.workspaceRegistry.archivedSessionIds.includes(sessionId);
        return { title, inbox, archived, stream: assistantStream?.activeAttempt?.stream ?? [] };
      }
    },
    // The plugin is DSH's child, so on every lane its files and its process can be reached from here.
    readFile: ({ path }) => readFileSync(path, "base64"),
    writeFile: ({ path, data }) => (data === null ? rmSync(path, { force: true }) : writeFileSync(path, data, "base64")),
    childrenPeakKib: () =>
      readdirSync("/proc")
        .map(processStatus)
        .filter((status) => status.includes(`\nPPid:\t${process.pid}\n`))
        .map((status) => Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0)),
    counts: () => counts,
    fault({ method, code }) {
      const { promise, resolve } = Promise.withResolvers();
      faults.set(watched(method), { code, struck: 0, released: promise, release: resolve });
    },
    trap({ method, after }) {
      const { promise: decided, resolve: decide } = Promise.withResolvers();
      const { promise: healed, resolve: heal } = Promise.withResolvers();
      const key = method === STEP ? STEP : watched(method);
      traps.set(key, { after, armed: true, caught: false, decided, decide, healed, heal });
    },
    caught: ({ method }) => traps.get(method)?.caught ?? false,
    decide: ({ method, ...decision }) => traps.get(method)?.decide(decision),
    recordCalls: () => void (calls = []),
    calls: () => calls ?? [],
    struck: ({ method }) => faults.get(method)?.struck ?? 0,
    heal({ method }) {
      for (const healed of method ? [method] : [...WATCHED, STEP]) {
        faults.get(healed)?.release();
        faults.delete(healed);
        traps.get(healed)?.decide({});
        traps.get(healed)?.heal();
        traps.delete(healed);
      }
    },
  };

  const server = createServer(async (request, response) => {
    // A page in the developer's browser can reach loopback too, and could give the agent a task.
    if (request.headers.origin) return response.writeHead(403).end("The probe takes no requests from web pages");
    try {
      const result = await operations[request.url.slice(1)](await json(request));
      response.end(JSON.stringify(result ?? null));
    } catch (error) {
      response.writeHead(500).end(`${error.code ?? error.name}: ${error.message}`);
    }
  });
  ctx.effect(() => {
    server.listen(config.port, config.host);
    return () => {
      for (const method of WATCHED) controller[method] = originals[method];
      server.close();
      server.closeAllConnections();
      desktop?.then(({ socket }) => socket.close());
    };
  });
}

// Questions reach the desktop only through DSH's web API, which also sends a new client those that are still open.
async function connectDesktop(ctx) {
  const origin = `http://127.0.0.1:${ctx.get("webServer").port}`;
  const login = await fetch(ctx.get("connection").authenticatedUrl(origin), { redirect: "manual" });
  const headers = { origin, cookie: login.headers.getSetCookie().map((cookie) => cookie.split(";")[0]).join("; ") };
  const socket = new WebSocket(`${origin}/api/remote.mux`, { headers });
  const cards = new Map();
  const ready = Promise.withResolvers();
  socket.onerror = () => ready.reject(new Error("DSH refused the desktop's connection."));
  socket.onopen = () =>
    socket.send(JSON.stringify({ type: "open", streamId: "e", endpoint: "$events", payload: { args: {} } }));
  socket.onmessage = ({ data }) => {
    const { value } = JSON.parse(data);
    if (value?.type === "ready") ready.resolve(value.clientId);
    if (value?.type === "waterfall") cards.set(value.eventId, value);
    if (value?.type === "cancel") cards.delete(value.eventId);
  };
  const clientId = await ready.promise;
  const reply = async (eventId, value) => {
    const method = "$events/result";
    const args = { clientId, eventId, outcome: { kind: "result", value } };
    const response = await fetch(`${origin}/api/${method}`, {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify({ type: "client-request", rpcId: eventId, method, payload: { args } }),
    });
    if (!response.ok) throw new Error(await response.text());
    cards.delete(eventId);
  };
  return { socket, cards, reply };
}
