"""The addon that poses as the upstream: the same names in its certificate, but another key."""

from pathlib import Path

from cryptography import x509
from mitmproxy import ctx, tls

from dshm_e2e.core import certificates


class Impostor:
    def __init__(self, genuine: Path, scratch: Path) -> None:
        extensions = x509.load_pem_x509_certificate(genuine.read_bytes()).extensions
        hosts = [str(name.value) for name in extensions.get_extension_for_class(x509.SubjectAlternativeName).value]
        # The file's name becomes the subject, so this one has the upstream's subject too.
        identity = certificates.issue(scratch, genuine.stem, hosts, issuer=None)
        self._forgery = scratch / "forgery.pem"
        self._forgery.write_bytes(identity.key.read_bytes() + identity.certificate.read_bytes())
        self._genuine: list[str] | None = None
        self.meetings = 0

    def arrive(self) -> bool:
        """False if it is there already."""
        if self._genuine:
            return False
        self._genuine, self.meetings = list(ctx.options.certs), 0
        ctx.options.update(certs=[f"*={self._forgery}"])
        return True

    def leave(self) -> None:
        if self._genuine:
            ctx.options.update(certs=self._genuine)
            self._genuine = None

    def tls_start_client(self, _: tls.TlsData) -> None:
        self.meetings += self._genuine is not None
