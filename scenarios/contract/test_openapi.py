"""Requests generated from the published OpenAPI file, both valid and not, get replies that it describes."""

import itertools
from pathlib import Path

import pytest

from dshm_e2e import Chat, Host

pytestmark = pytest.mark.contract

OPENAPI = Path(__file__).parents[2] / "docs" / "openapi.json"
# Three devices can make this many of each kind to every route without meeting a rate.
EXAMPLES = 5
MOST_PAIRINGS = 3


def test_generated_requests_get_the_documented_replies(host: Host, chat: Chat, tmp_path: Path) -> None:
    # These take a second to import, which the other scenarios need not pay.
    import hypothesis
    import schemathesis
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    devices = [host.pair() for _ in range(3)]
    turns, endpoint = itertools.cycle(devices), devices[0].endpoint
    (certificate := tmp_path / "plugin.crt").write_text(endpoint.certificate)
    conformance = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_headers_conformance,
        checks.response_schema_conformance,
    ]
    statuses, bad_bodies = set(), []

    def fuzz(operation, mode) -> None:
        # A stream of a real chat would never end.
        in_chat = "{sessionId}" in operation.path and not operation.path.endswith("/events")

        @hypothesis.seed(1)
        @hypothesis.settings(
            max_examples=MOST_PAIRINGS if operation.path.endswith("/pairings") else EXAMPLES,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            database=None,
            deadline=None,
        )
        @hypothesis.given(operation.as_strategy(generation_mode=mode))
        def generate(case) -> None:
            cases.append(case)

        cases = []
        generate()
        for case in cases:
            bad_body = case.meta.components.get("body") and case.meta.components["body"].mode.is_negative
            if in_chat:
                case.path_parameters["sessionId"] = chat.id
            case.headers = {**(case.headers or {}), "Authorization": f"Bearer {next(turns).token}"}
            response = case.call(
                base_url=f"https://{endpoint.authority}", verify=str(certificate), proxies={"https": ""}
            )
            case.validate_response(response, checks=conformance)
            assert response.status_code != 429, "The request did not get as far as its route"
            if bad_body:
                assert 400 <= response.status_code < 500, f"{operation.label} took {case.body!r}"
                bad_bodies.append(case.body)
            statuses.add(response.status_code)

    for result in schemathesis.openapi.from_path(OPENAPI).get_all_operations():
        operation = result.ok()
        if operation.label != "DELETE /v1/device":
            fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.query or (operation.body and not operation.path.endswith("/uploads")):
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
    assert statuses >= {200, 400, 401, 403, 404, 409}
    assert bad_bodies
