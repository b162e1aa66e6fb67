"""The names that this folder adds to `dshm_e2e`."""

from dshm_e2e.mobile.telegram.group import Telegram
from dshm_e2e.mobile.telegram.topic import Topic

__all__ = ["Telegram", "Topic"]
