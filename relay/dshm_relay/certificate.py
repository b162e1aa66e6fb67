"""The relay's certificate, which follows its files."""

import logging
import os
import ssl
import stat
from pathlib import Path

type Stamp = tuple[int, ...]

log = logging.getLogger(__name__)


class Certificate:
    def __init__(self, chain: Path, key: Path) -> None:
        """Raises `OSError`. The paths are never resolved, since certbot renews by changing where they lead."""
        self._files = (chain, key)
        self._served = self._seen = self._refused = self._stamps()
        self.context = self._load()
        """For the next connection. Open ones keep the context that they began with."""

    def reload(self) -> None:
        """Takes changed files once they have rested from one call to the next, since a part of a chain loads too."""
        before, self._seen = self._seen, self._stamps()
        if self._seen == self._served or self._seen != before:
            return
        try:
            self.context = self._load()
        except OSError as error:
            if self._refused != self._seen:
                log.error("the old certificate stays, since --cert and --key cannot be used: %s", _cause(error))
            self._refused = self._seen
        else:
            self._served = self._seen
            log.info("serving the renewed certificate")

    def _stamps(self) -> list[Stamp]:
        return [_stamp(file) for file in self._files]

    def _load(self) -> ssl.SSLContext:
        """A new context, since a load that fails halfway would spoil the one in use."""
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(*self._files, password="")
        return context


def _stamp(file: Path) -> Stamp:
    """Empty for a missing file, and for a pipe, which can be read only once. A copy can keep all but its ctime."""
    try:
        facts = file.stat()
    except OSError:
        return ()
    return (facts.st_dev, facts.st_ino, facts.st_size, facts.st_ctime_ns) if stat.S_ISREG(facts.st_mode) else ()


def _cause(error: OSError) -> str:
    if not isinstance(error, ssl.SSLError):
        return os.strerror(error.errno or 0).lower()
    if error.reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
        return "the key does not match the certificate"
    return "one is not whole PEM, or the key is encrypted"
