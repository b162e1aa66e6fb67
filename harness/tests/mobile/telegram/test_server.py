from dshm_e2e.core.control import http_session
from dshm_e2e.mobile.telegram import server


def test_a_web_page_cannot_drive_the_stand_in(stack):
    url = stack.start_stand_in("telegram", server.__name__).controls
    with http_session() as http:
        replies = [http.post(f"{url}/ping", "{}", headers=each) for each in ({}, {"Origin": "https://example.invalid"})]
    assert [reply.status_code for reply in replies] == [200, 403]
