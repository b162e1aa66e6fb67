"""The plugin installed in a real DSH, and a bare client of its API."""

import io
import json
import shlex
import shutil
import signal
import subprocess
import sys
import uuid
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import psutil
from PIL import Image

from dshm_e2e.core.control import http_session
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile.dsh.launch import LocalDsh
from dshm_e2e.mobile.dsh.script import Script
from dshm_plugin import config as configuration
from dshm_plugin.devices import registry, tokens
from dshm_plugin.owner import install, setup, state
from dshm_plugin.rights import Rights

TIMEOUT_S = 40
OWNERS_PATCHES = """# A preset whose agent goes on when a question is not answered in time.
- insert:
    - id: preset-impatient
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: impatient
        plugins:
          - {id: tool-ask-user, name: '@deepseek-ai/dsh-tool-ask-user', config: {mode: timed}}
"""


def new_id():
    return str(uuid.uuid4())


def png():
    Image.new("RGB", (8, 8), "red").save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def error_of(reply):
    return reply.status_code, reply.json()["error"]["code"]


def resolved(snapshot):
    return [(each["callId"], each["outcome"], {"answers": each["answers"]}) for each in snapshot["resolvedQuestions"]]


class Host:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.dsh = LocalDsh(sandbox)
        self.probe = self.dsh.probe
        self.directory = sandbox.subdirectory("plugin")
        self.config_path = self.directory / "config.json"
        self.port = sandbox.port()
        self._tap = self.directory / "tap.ndjson"
        self._site = self.directory / "site"

    def install(self):
        """As `dshm-plugin install` does, but through a script that copies what the plugin says to the bridge."""
        python = self.directory / "python"
        tap = f"tee -a {shlex.quote(str(self._tap))}"
        run = f"PYTHONPATH={shlex.quote(str(self._site))} exec {shlex.quote(sys.executable)}"
        python.write_text(f'#!/bin/bash\n{run} "$@" > >({tap})\n')
        python.chmod(0o700)
        patch = install.install(self.dsh.home, self.config_path)
        patch.write_text(patch.read_text().replace(sys.executable, str(python)))

    def set_up(self):
        (self.dsh.home / "cordis.patch.yml").write_text(OWNERS_PATCHES)
        self.install()
        setup.direct(self.config_path, ["127.0.0.1"], "127.0.0.1", self.port, {"hostName": "Test computer"})
        self.start()
        self.workspace = self.probe.create_workspace("Work")

    @property
    def config(self):
        return configuration.load(self.config_path)

    def log(self):
        path = self.directory / "plugin.log"
        return path.read_text() if path.exists() else ""

    def process(self):
        children = psutil.Process(self.dsh.process.pid).children()
        return next((child for child in children if "dshm_plugin" in child.cmdline()), None)

    @contextmanager
    def logging(self, text):
        """Waits, after the block, for a new line with this text."""
        before = self.log().count(text)
        yield
        until(f"'{text}' in the log", self.log, lambda log: log.count(text) > before)

    def start(self):
        with self.logging("listening on"):
            self.dsh.start()

    def stop(self):
        with self.logging("stopped"):
            self.dsh.process.stop()

    @contextmanager
    def plugin_stopped(self):
        """The bridge cannot start another plugin while DSH is paused."""
        plugin = self.process()
        with self.logging("listening on"):
            self.dsh.process.pause()
            try:
                plugin.terminate()
                until("the plugin to exit", plugin.status, lambda status: status == psutil.STATUS_ZOMBIE)
                yield
            finally:
                self.dsh.process.resume()

    def restart_plugin(self, number=signal.SIGTERM):
        with self.logging("listening on"):
            self.process().send_signal(number)

    @contextmanager
    def configured(self, **changes):
        """Edits the configuration, which makes the plugin restart."""
        original = self.config_path.read_text()
        edited = {key: value for key, value in (json.loads(original) | changes).items() if value is not None}
        with self.logging("listening on"):
            self.config_path.write_text(json.dumps(edited))
        try:
            yield
        finally:
            with self.logging("listening on"):
                self.config_path.write_text(original)

    @contextmanager
    def preloading(self, code):
        """Every plugin process that starts within the block runs this code first."""
        self._site.mkdir()
        (self._site / "sitecustomize.py").write_text(code)
        try:
            yield
        finally:
            shutil.rmtree(self._site)
            self.restart_plugin()

    @contextmanager
    def counting_calls(self):
        """Once the block has ended, the counter holds the plugin's calls to the bridge."""
        start, calls = len(self._said()), Counter()
        yield calls
        calls.update(line["op"] for line in self._said()[start + 1 :] if "op" in line)

    def _said(self):
        """The tap lags a little, so a call that nothing else makes marks the end. That call is left out."""
        marker = new_id()
        self.phone().get(f"/sessions/{marker}")
        text = until("the tap to catch up", self._tap.read_text, lambda text: marker in text)
        return [json.loads(line) for line in text[: text.index(marker)].split("\n")[:-1]]

    def cli(self, verb, *arguments):
        command = [Path(sys.executable).with_name("dshm-plugin"), verb, "--config", self.config_path, *arguments]
        homes = {"DSH_HOME": str(self.dsh.home), "HOME": str(self.dsh.home.with_name("home"))}
        return subprocess.run(command, capture_output=True, text=True, env=homes)

    def phone(self, read=("*",), execute=("*",)):
        """A device put straight into the database, since pairing is limited to ten a minute."""
        token = tokens.new_token()
        with state.opened(self.config) as db:
            device_id = registry.add(db, "Test phone", token, Rights(frozenset(read), frozenset(execute)))
        return Phone(self, device_id, token)

    def chat(self, workspace=None):
        return self.probe.create_chat(workspace or self.workspace, f"Chat {new_id()}")

    def prompts(self, chat):
        """The texts of the prompts that have entered the chat's inbox."""
        splices = [event["data"] for event in self.probe.journal(chat) if event["type"] == "agent/inbox/spliced"]
        entries = [entry for splice in splices for entry in splice["inserted"] if entry["source"]["kind"] == "user"]
        return [entry["content"][0]["text"] for entry in entries]

    def script(self):
        return Script(self.dsh.model)

    def turns_ended(self, chat):
        return [event["data"] for event in self.probe.journal(chat) if event["type"] == "turn/end"]

    def desktop_turn(self, chat, text="Hello"):
        before = len(self.turns_ended(chat))
        self.probe.prompt(chat, text)
        until("the turn to end", lambda: len(self.turns_ended(chat)) > before)


class Phone:
    def __init__(self, host, device_id=None, token=None):
        self.host, self.device_id, self.token = host, device_id, token
        self.sent = []
        self._certificate = str(host.config.tls.cert_path)

    def request(self, method, path, headers=(), **options):
        headers = {**({"Authorization": f"Bearer {self.token}"} if self.token else {}), **dict(headers)}
        url = f"https://127.0.0.1:{self.host.port}/v1{path}"
        return http_session().request(
            method, url, headers=headers, verify=self._certificate, timeout=TIMEOUT_S, **options
        )

    def get(self, path, **query):
        return self.request("GET", path, params=query)

    def read(self, path, **query):
        reply = self.get(path, **query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def post(self, path, **body):
        return self.request("POST", path, json={"requestId": new_id(), **body})

    def settled(self, request_id):
        look = lambda: self.read(f"/commands/{request_id}")  # noqa: E731
        return until("the receipt to settle", look, lambda receipt: receipt["status"] != "pending")

    def command(self, path, **body):
        """Returns the settled receipt."""
        reply = self.post(path, **body)
        assert "requestId" in reply.json(), reply.text
        return self.settled(reply.json()["requestId"])

    def send(self, chat, text, **body):
        """Returns the request id of a message that DSH accepted."""
        receipt = self.command(f"/sessions/{chat}/messages", text=text, **body)
        assert receipt["status"] == "accepted", receipt
        self.sent.append(receipt["requestId"])
        return receipt["requestId"]

    def start_task(self, chat):
        """Returns the script and the request id of a task that is running, and has reached the model."""
        script = self.host.script()
        request_id = self.send(chat, script.marked("Work"))
        until("the model to be asked", script.times_asked)
        return script, request_id

    def upload(self, chat, content, mime="application/octet-stream", name="data.bin"):
        headers = {"Content-Type": mime, "X-File-Name": name}
        return self.request("POST", f"/sessions/{chat}/uploads", headers, data=content)

    def snapshot(self, chat, holds=bool):
        return until("a snapshot", lambda: self.read(f"/sessions/{chat}"), holds)

    def poll(self, chat, *request_ids, **query):
        """Without a chat, it is the poll for all chats."""
        return self.read(f"{f'/sessions/{chat}' if chat else ''}/prompt-outcomes", requestId=request_ids, **query)

    def outcome(self, chat, request_id, status):
        """Polls as the app does until the outcome has this status."""
        reply = self.poll(chat, request_id)
        while reply["outcomes"][0]["status"] != status:
            newer = self.poll(chat, request_id, since=reply["token"], waitSeconds=20)
            assert newer != reply, f"wanted {status}, but it stays {reply}"
            reply = newer
        return reply["outcomes"][0]

    @contextmanager
    def events(self, chat):
        with self.request("GET", f"/sessions/{chat}/events", stream=True) as reply:
            assert reply.status_code == 200, reply.text
            lines = reply.iter_lines(chunk_size=None)
            yield (json.loads(line[6:]) for line in lines if line.startswith(b"data: "))
