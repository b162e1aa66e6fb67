import pytest
from typer import BadParameter

from dshm_e2e.phone.grid import status
from dshm_e2e.run.commands import phone


def test_a_phone_that_reads_this_computers_files_is_not_lent_to_a_hub(monkeypatch):
    monkeypatch.setattr(status, "read", lambda _: {"nodes": [], status.EMBEDDED: True})
    with pytest.raises(BadParameter, match="names an embedded phone"):
        phone.main(hub="http://127.0.0.1:1", appium="http://127.0.0.1:2")
