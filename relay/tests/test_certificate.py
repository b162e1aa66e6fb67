import contextlib
import shutil
import ssl

import pytest

from dshm_e2e.core import certificates
from dshm_relay.certificate import Certificate


@pytest.fixture
def pairs(tmp_path):
    """The files that are served, which are links as certbot's are, then an old pair and a new one."""
    old, new = (certificates.issue(tmp_path, name, ["localhost"], issuer=None) for name in ("old", "new"))
    live = certificates.Identity.named(tmp_path, "live")
    live.certificate.symlink_to(shutil.copy(old.certificate, tmp_path / "1.crt"))
    live.key.symlink_to(shutil.copy(old.key, tmp_path / "1.key"))
    return live, old, new


def shown(certificate):
    """What a client gets once the relay has looked at the files a few times."""
    for _ in range(3):
        certificate.reload()
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    anyone.check_hostname, anyone.verify_mode = False, ssl.CERT_NONE
    client, server = anyone.wrap_bio(down, up), certificate.context.wrap_bio(up, down, server_side=True)
    for side in (client, server, client):
        with contextlib.suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return ssl.DER_cert_to_PEM_cert(client.getpeercert(binary_form=True))


def relink(source, target):
    target.unlink()
    target.symlink_to(source)


@pytest.mark.parametrize("replace", [shutil.copyfile, shutil.move, relink])
def test_the_old_one_stays_until_both_files_are_new(pairs, replace, caplog):
    live, old, new = pairs
    certificate, renewed = Certificate(live.certificate, live.key), new.certificate.read_text()

    replace(new.certificate, live.certificate)
    assert shown(certificate) == old.certificate.read_text()
    assert caplog.text.count("the key does not match") == 1

    replace(new.key, live.key)
    assert shown(certificate) == renewed


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:100]), "not whole PEM"),
        (lambda file: file.write_bytes(b""), "not whole PEM"),
        (lambda file: file.unlink(), "no such file"),
    ],
)
@pytest.mark.parametrize("part", ["certificate", "key"])
def test_a_damaged_file_keeps_the_old_one_and_says_why(pairs, part, damage, cause, caplog):
    live, old, new = pairs
    certificate = Certificate(live.certificate, live.key)

    damage(getattr(live, part))
    assert shown(certificate) == old.certificate.read_text()
    assert caplog.text.count(cause) == 1

    shutil.copyfile(new.certificate, live.certificate)
    shutil.copyfile(new.key, live.key)
    assert shown(certificate) == new.certificate.read_text()
