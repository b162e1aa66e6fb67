"""The names that `dshm_e2e` offers to scenarios."""

from dshm_e2e.client.barrage import Barrage
from dshm_e2e.client.calls import Call, NoReply
from dshm_e2e.client.device import Client
from dshm_e2e.client.host import Host
from dshm_e2e.client.replies import Reply
from dshm_e2e.errors import Broken, Failed
from dshm_e2e.history.exchanges import Exchange
from dshm_e2e.notices import Answer, Error, Ongoing, Question, Stopped
from dshm_e2e.relay.client import Access
from dshm_e2e.relay.websocket import Frame, Opcode
from dshm_e2e.scenario.chat import Chat
from dshm_e2e.scenario.computer import Computer
from dshm_e2e.scenario.network import Network
from dshm_e2e.scenario.phone import Phone
from dshm_e2e.scenario.task import Task
from dshm_e2e.scenario.user import User
from dshm_e2e.telegram.group import Telegram
from dshm_e2e.telegram.topic import Topic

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
    "Telegram",
    "Topic",
    "User",
]
