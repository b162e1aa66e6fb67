"""The listener's side of TLS."""

import ssl

from dshm_plugin.config import Tls
from dshm_plugin.errors import OwnerError


def server_context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        # The empty password keeps OpenSSL from prompting for one.
        context.load_cert_chain(tls.cert_path, tls.key_path, password="")
    except OSError as error:
        message = f"{tls.cert_path} and {tls.key_path} must be a PEM certificate and its unencrypted key"
        raise OwnerError("invalid_certificate", f"{message} ({error.strerror}).") from None
    return context
