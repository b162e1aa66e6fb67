"""The names that `dshm_e2e` offers to scenarios."""

from dshm_e2e.core import Broken, Failed
from dshm_e2e.mobile.api.barrage import Barrage
from dshm_e2e.mobile.api.calls import Call, NoReply
from dshm_e2e.mobile.api.client import Client
from dshm_e2e.mobile.api.host import Host
from dshm_e2e.mobile.api.replies import Reply
from dshm_e2e.mobile.app.notices import Answer, Error, Ongoing, Question, Stopped
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.app.user import User
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.network import Network
from dshm_e2e.mobile.relay.client import Access
from dshm_e2e.mobile.relay.websocket import Frame, Opcode
from dshm_e2e.mobile.task import Task

__all__ = [
    "Access",
    "Answer",
    "Barrage",
    "Broken",
    "Call",
    "Chat",
    "Client",
    "Computer",
    "Error",
    "Exchange",
    "Failed",
    "Frame",
    "Host",
    "Network",
    "NoReply",
    "Ongoing",
    "Opcode",
    "Phone",
    "Question",
    "Reply",
    "Stopped",
    "Task",
    "User",
]
