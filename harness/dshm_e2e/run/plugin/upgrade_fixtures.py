"""The stack and the phone of one scenario: the worker's, unless a mark asks for an earlier release."""

from collections.abc import Iterator
from dataclasses import replace

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.phone.apk.badging import ApkInfo
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.options import Options
from dshm_e2e.run.plugin.run_report import FACTS
from dshm_e2e.run.upgrades import earlier


@pytest.fixture
def scenario_stack(stack: Stack, request: pytest.FixtureRequest) -> Iterator[Stack]:
    if not request.node.get_closest_marker("earlier_computer"):
        yield stack
        return
    options = Options.of(request.config.option)
    if "handset" in request.fixturenames and request.getfixturevalue("handset").device.radios.bypassed:
        raise Unsupported("it starts a second stack, whose ports a phone on a cable cannot reach")
    with earlier.computer(options) as own:
        request.config.stash[FACTS]["Earlier plugin and relay"] = f"commit {earlier.commit(options)[:12]}"
        yield own


@pytest.fixture
def scenario_handset(handset: Handset, request: pytest.FixtureRequest) -> Iterator[Handset]:
    if not request.node.get_closest_marker("earlier_app"):
        yield handset
        return
    options = Options.of(request.config.option)
    app = earlier.app(options)
    if app.package != handset.app.package:
        raise Broken(f"{app.path} is {app.package}, and no release of {handset.app.package}. Give one that is.")
    if handset.trusts_test_relay and not replace(handset, app=app).trusts_test_relay:
        raise Unsupported("the earlier app does not trust the test relay on this phone")

    def to_be_updated() -> ApkInfo:
        earlier.require_updatable(options, app, handset.app)
        return app

    request.config.stash[FACTS]["Earlier app"] = earlier.described_app(options)
    try:
        handset.device.app.install(app.path)
        yield replace(handset, earlier_app=to_be_updated)
    finally:
        handset.device.app.install(handset.app.path)
