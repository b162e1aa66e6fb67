// Runs inside DSH. It keeps the Python plugin alive as a child process and lends it a fixed list of operations,
// as one JSON object per line on the child's stdin and stdout. Decisions belong on the Python side.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";

export const name = "dsh-mobile";
export const inject = [
  "sessionController", "workspaceRegistry", "sessions", "agents",
  "sessionPersistence", "attachments", "fileUploads", "agentPresets",
];

const PROTOCOL = 1;
const MAX_QUESTIONS = 128;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 30_000;
// DSH's own environment holds the owner's API keys.
const INHERITED = [
  "APPDATA", "HOME", "LANG", "SSL_CERT_DIR", "SSL_CERT_FILE", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "USERPROFILE",
  "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy",
];

export function apply(ctx, config) {
  const questions = new Map();
  const child = supervise(config, operations(ctx, questions), () => [...questions.values()].map((q) => q.notice));
  ctx.effect(() => child.stop);
  reportChanges(ctx, child.send);
  ctx.on("session/event", (session, { type }) => {
    if (type === "session/title") setImmediate(saveListRow, ctx, session.id);
  }, { global: true });
  ctx.on("user-questions/request", (request, next) => race(request, next, questions, child.send), {
    global: true,
    prepend: true,
  });
}

// DSH saves a chat's row of its list up to 5 s late. If it dies first, the row keeps its old title until the next turn.
async function saveListRow(ctx, sessionId) {
  const session = ctx.sessions.get(sessionId);
  if (session) await ctx.get("sessionProjectionCache")?.write?.(session).catch(() => {});
}

function supervise(config, table, backlog) {
  let current, timer, stopped = false, retryMs = FIRST_RETRY_MS;
  const start = () => {
    const calls = new Map();
    const child = (current = spawn(config.python, ["-m", "dshm_plugin", config.config], {
      // Python looks in its working directory first, so it runs the package that this file came with.
      cwd: fileURLToPath(new URL("..", import.meta.url)),
      env: Object.fromEntries(INHERITED.filter((key) => key in process.env).map((key) => [key, process.env[key]])),
      stdio: ["pipe", "pipe", "inherit"],
      windowsHide: true,
    }));
    let cameUp = false;
    child.on("error", (error) => console.error(`dsh-mobile: ${error.message}; run "dshm-plugin install" again`));
    child.on("close", () => {
      for (const call of calls.values()) call.abort();
      if (stopped) return;
      timer = setTimeout(start, cameUp ? 0 : retryMs);
      retryMs = cameUp ? FIRST_RETRY_MS : Math.min(2 * retryMs, LAST_RETRY_MS);
    });
    child.stdin.on("error", () => {}); // A broken pipe is followed by "close".
    createInterface({ input: child.stdout }).on("line", (line) => {
      const message = parse(line);
      if (message.ready) cameUp = true;
      else if (message.abort) calls.get(message.abort)?.abort();
      else if (message.op) serve(message, table, calls).then((reply) => write(child, reply));
    });
    for (const notice of backlog()) write(child, notice);
  };
  start();
  return {
    send: (message) => write(current, message),
    stop: () => {
      stopped = true;
      clearTimeout(timer);
      current.stdin.end();
    },
  };
}

// A child that is killed while it writes leaves half a line, which must not take DSH down.
function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

function write(child, message) {
  // Half a surrogate pair is lawful in JavaScript but cannot be encoded as UTF-8.
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  if (child.stdin.writable) child.stdin.write(JSON.stringify(message, wellFormed) + "\n");
}

async function serve({ id, op, args }, table, calls) {
  const call = new AbortController();
  calls.set(id, call);
  try {
    return { id, result: (await table[op](args, call.signal)) ?? null };
  } catch (error) {
    return { id, error: { code: String(error?.code ?? error?.name), reason: error?.details?.reason } };
  } finally {
    calls.delete(id);
  }
}

function reportChanges(ctx, send) {
  // A streaming answer fires for every token, so a tick's worth of events makes one line.
  let changed = new Map();
  const note = (sessionId, journal) => {
    if (changed.size === 0) {
      setImmediate(() => {
        for (const [sessionId, journal] of changed) send({ notice: "changed", sessionId, journal });
        changed = new Map();
      });
    }
    changed.set(sessionId, journal || (changed.get(sessionId) ?? false));
  };
  ctx.on("session/event", (session) => note(session.id, true), { global: true });
  ctx.on("api-session/status", (sessionId) => note(sessionId, false), { global: true });
  ctx.on("agent/assistant-stream", ({ agent }) => note(agent.id, false), { global: true });
}

// Offers a question to the phone and the desktop at once. It is kept here until the plugin has stored its
// answer, so that neither is lost when the plugin restarts.
async function race(request, next, questions, send) {
  if (!request.agent || questions.size >= MAX_QUESTIONS) return next();
  const callId = request.wait?.callId ?? `mobile-question:${randomUUID()}`;
  const phone = Promise.withResolvers();
  const entry = {
    notice: { notice: "asked", callId, sessionId: request.agent.id, questions: request.questions },
    resolve: phone.resolve,
  };
  const key = `${request.agent.id}\n${callId}`;
  questions.set(key, entry);
  send(entry.notice);

  const turn = request.signal;
  const desktop = new AbortController();
  const abandon = () => phone.reject(turn.reason);
  turn?.addEventListener("abort", abandon);
  request.signal = turn ? AbortSignal.any([turn, desktop.signal]) : desktop.signal;
  let answer;
  try {
    const asked = (async () => next())().catch((error) => {
      if (error?.code === "NO_PROVIDER") return phone.promise;
      throw error;
    });
    return (answer = await Promise.race([phone.promise, asked]));
  } finally {
    turn?.removeEventListener("abort", abandon);
    desktop.abort();
    request.signal = turn;
    entry.resolve = undefined;
    entry.notice = { notice: "settled", callId, sessionId: request.agent.id, answers: answer?.answers, at: Date.now() };
    send(entry.notice);
  }
}

function operations(ctx, questions) {
  const address = (sessionId) => ({ kind: "session", sessionId });
  const refuse = (code) => Promise.reject(Object.assign(new Error(code), { code }));
  const running = (sessionId) => ctx.agents.get(sessionId)?.status === "running";
  const runningSubagents = (sessionId) =>
    ctx.agents.list().filter(({ status, session: { header } }) =>
      status === "running" && header.origin === "subagent" && header.parentSession === sessionId).length;
  const flush = async (sessionId) => {
    const session = ctx.sessions.get(sessionId);
    if (session) await ctx.sessions.flush(session);
  };
  // DSH acknowledges a write before it is on disk.
  const durably = async (sessionId, write) => {
    await write;
    await flush(sessionId);
  };
  const pick = (values, keys) => Object.fromEntries(keys.map((key) => [key, values?.[key]]));
  // Most of a journal's bytes are in events that the plugin never looks into.
  const slim = (records, types) =>
    records.map(({ event }) => ({ ...event, data: types.includes(event.type) ? event.data : {} }));
  const part = async ({ path, ...rest }, sessionId, signal) => {
    if (rest.type === "image") return { ...rest, data: await readFile(path, "base64") };
    if (rest.type !== "file") return rest;
    const upload = { sessionId, name: rest.name, data: createReadStream(path), signal };
    try {
      return { type: "file", receiptId: (await ctx.fileUploads.uploadStream(upload)).receiptId };
    } finally {
      upload.data.destroy();
    }
  };

  return {
    __proto__: null,

    async about() {
      const { version } = JSON.parse(await readFile(ctx.get("profileContext").installAnchor, "utf8"));
      return { protocol: PROTOCOL, version };
    },
    workspaces: () => ctx.workspaceRegistry.list().map(({ id, title, path }) => ({ id, title, path })),
    presets: async () => (await ctx.agentPresets.remoteExportList()).presets,
    models: () => ctx.sessionController.modelCatalog(),
    modalities: async ({ provider, model }) => (await ctx.get("llm").resolveModelInfo(provider, model)).inputModalities,

    async list({ keys }, signal) {
      const { items } = await ctx.sessionController.list({}, signal);
      const archived = new Set(ctx.workspaceRegistry.archivedSessionIds);
      const homes = new Map(ctx.workspaceRegistry.list().flatMap((w, at) => w.sessionIds.map((id) => [id, [w.id, at]])));
      return items.map(({ projections, ...row }) => ({
        ...row,
        values: pick(projections?.values, keys),
        archived: archived.has(row.sessionId),
        workspace: homes.get(row.sessionId),
        runningSubagents: row.agentAvailable ? runningSubagents(row.sessionId) : 0,
      }));
    },
    async locate({ sessionId }) {
      const live = ctx.sessions.get(sessionId);
      const found = live ?? (await ctx.sessionPersistence.stat(sessionId));
      if (!found) return null;
      const workspaces = ctx.workspaceRegistry.list();
      const at = workspaces.findIndex((workspace) => workspace.sessionIds.includes(sessionId));
      return {
        ...pick(found.header, ["cwd", "origin"]),
        archived: ctx.workspaceRegistry.archivedSessionIds.includes(sessionId),
        workspace: at < 0 ? undefined : [workspaces[at].id, at],
        running: running(sessionId),
        runningSubagents: runningSubagents(sessionId),
        revision: String(live ? live.seq : found.revision),
      };
    },
    async projections({ sessionId, keys }, signal) {
      const state = await ctx.sessionController.projections({ sessionId }, signal);
      return state ? pick(state.values, keys) : refuse("session/not-found");
    },
    async lastTurnSeq({ sessionId }, signal) {
      const state = await ctx.sessionController.projections({ sessionId }, signal);
      return state ? (state.values.turnOutline?.at(-1)?.seq ?? 0) : refuse("session/not-found");
    },
    async snapshot({ sessionId, maxMessages, keys, types }, signal) {
      const request = { address: address(sessionId), maxMessages, assistantStream: true };
      // Leaving the loop closes the stream; a second frame would wake the session.
      for await (const { records, projections, ...frame } of await ctx.sessionController.follow(request, signal)) {
        // A phone that sees its message takes it as delivered.
        await flush(sessionId);
        return { ...frame, events: slim(records, types), values: pick(projections.values, keys), running: running(sessionId) };
      }
    },
    async older({ sessionId, throughSeq, maxMessages, types }, signal) {
      const page = await ctx.sessionController.page({ address: address(sessionId), throughSeq, maxMessages }, signal);
      return slim(page.records, types);
    },
    async newer({ sessionId, fromSeq, maxEvents, maxBytes, types }, signal) {
      const live = ctx.sessions.get(sessionId);
      const cursor = live ? live.seq - 1 : (await ctx.sessionController.projections({ sessionId }, signal)).asOfSeq;
      const throughSeq = Math.min(cursor, fromSeq + maxEvents - 1);
      if (throughSeq < fromSeq) return { cursor, events: [], bytes: 0 };
      await flush(sessionId);
      // Pages count messages, each of which is at least one event.
      const request = { address: address(sessionId), throughSeq, maxMessages: throughSeq - fromSeq + 1 };
      const { records } = await ctx.sessionController.page(request, signal);
      const events = [];
      let bytes = 0;
      for (const event of slim(records.filter(({ event }) => event.seq >= fromSeq), types)) {
        const size = Buffer.byteLength(JSON.stringify(event));
        if (bytes + size > maxBytes) break;
        bytes += size;
        events.push(event);
      }
      return { cursor, events, bytes };
    },

    create: (request, signal) => durably(request.sessionId, ctx.sessionController.create(request, signal)),
    async rename(request, signal) {
      await durably(request.sessionId, ctx.sessionController.rename(request, signal));
      await saveListRow(ctx, request.sessionId);
    },
    selectModel: (request, signal) => durably(request.sessionId, ctx.sessionController.selectModel(request, signal)),
    updateQueue: (request, signal) => durably(request.sessionId, ctx.sessionController.updateQueue(request, signal)),
    async prompt(request, signal) {
      const content = [];
      for (const each of request.content) content.push(await part(each, request.sessionId, signal));
      await durably(request.sessionId, ctx.sessionController.prompt({ ...request, content }, signal));
    },
    cancel({ sessionId, expectedCursor }, signal) {
      // Checked here, in the same tick as the call, so that it cannot stop a turn that began in between.
      if (!running(sessionId) || ctx.sessions.get(sessionId).seq - 1 !== expectedCursor) return refuse("bridge/moved-on");
      return durably(sessionId, ctx.sessionController.cancel({ sessionId }, signal));
    },
    answer({ sessionId, callId, answers }) {
      const entry = questions.get(`${sessionId}\n${callId}`);
      if (!entry?.resolve) return refuse("bridge/question-gone");
      entry.resolve({ answers });
      entry.resolve = undefined;
    },
    async answerLate({ sessionId, callId, answers }) {
      const { agent, error } = await ctx.sessionController.resolveAgent(sessionId);
      if (error) throw error;
      if (!ctx.get("userQuestions").answer(agent, callId, { answers })) return refuse("bridge/question-gone");
      await flush(sessionId);
    },
    forgetQuestion: ({ sessionId, callId }) => questions.delete(`${sessionId}\n${callId}`),

    // Attachments travel as files, so that no line is megabytes long.
    async checkImage({ path, mediaType }) {
      await ctx.attachments.validateImage({ data: await readFile(path), mediaType });
    },
    async exportImage({ sessionId, attachmentId, path }, signal) {
      const { data } = await ctx.sessionController.attachment({ sessionId, attachmentId }, signal);
      await writeFile(path, data, { encoding: "base64", flag: "r+" });
    },
    exportFile: ({ attachment, path }, signal) =>
      pipeline(ctx.attachments.readFileStream(attachment), createWriteStream(path, { flags: "r+" }), { signal }),
  };
}
