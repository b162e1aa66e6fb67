import pytest

from dshm_e2e.core.control import http_session


@pytest.mark.parametrize("server", ["model", "probe", "recorder"])
def test_a_web_page_cannot_drive_the_harnesss_servers(stack, server):
    url = getattr(stack.addresses, server)
    with http_session() as http:
        replies = [http.post(f"{url}/ping", "{}", headers=each) for each in ({}, {"Origin": "https://example.invalid"})]
    assert [reply.status_code for reply in replies] == [200, 403]
