"""The plugin's process under the bridge."""

import json
import signal

import psutil
from live_plugin import OWNERS_PATCHES, new_id

from dshm_e2e.core.processes.ports import listening
from dshm_e2e.core.waiting import until


def test_a_killed_plugin_is_replaced_and_does_not_repeat_what_was_pending(host, phone, chat):
    killed, request_id = host.process(), new_id()
    host.probe.hold("prompt")
    phone.post(f"/sessions/{chat}/messages", requestId=request_id, text="Once")
    until("DSH to have the call", lambda: host.probe.struck("prompt"))

    host.restart_plugin(signal.SIGKILL)

    replay = phone.post(f"/sessions/{chat}/messages", requestId=request_id, text="Once")
    assert host.process().pid != killed.pid
    assert (replay.status_code, replay.json()["status"], "error" in replay.json()) == (202, "uncertain", False)
    assert host.probe.struck("prompt") == 1


def test_the_plugin_does_not_get_the_owners_api_key(host):
    assert "DEEPSEEK_API_KEY" in psutil.Process(host.dsh.process.pid).environ()
    assert not any("DEEPSEEK" in name for name in host.process().environ())


def test_the_owners_own_patches_still_work_beside_the_bridge(host, phone):
    assert (host.dsh.home / "cordis.patch.yml").read_text().startswith(OWNERS_PATCHES)
    assert "impatient" in {each["id"] for each in phone.read("/presets")["items"]}


def test_an_untested_dsh_is_refused_until_the_owner_follows_the_message(host, phone):
    version, usual = host.probe.version(), host.config_path.read_text()
    with host.preloading("from dshm_plugin.dsh import version; version.TESTED = '0.0.1'"):
        with host.logging("untested_dsh"):
            host.process().terminate()
        cure = f'"dshVersion": "{version}"'
        until("the message on DSH's console", host.dsh.process.log, lambda log: cure in log)
        assert not listening(host.port)

        with host.logging("listening on"):
            host.config_path.write_text(json.dumps(json.loads(usual) | json.loads(f"{{{cure}}}")))
        assert phone.read("/capabilities")["upstreamVersion"] == version
    with host.logging("listening on"):
        host.config_path.write_text(usual)
