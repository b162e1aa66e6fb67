"""The parts of a running plugin, put together."""

from collections.abc import Callable, Coroutine

from dshm_plugin.allowances import Allowances
from dshm_plugin.chats.directory import Directory
from dshm_plugin.chats.listing import Listing
from dshm_plugin.chats.viewer import Viewer
from dshm_plugin.commands.admission import Admission
from dshm_plugin.commands.dispatch import Dispatcher
from dshm_plugin.commands.plans import Planner
from dshm_plugin.config import Config
from dshm_plugin.devices.relay_link import RelayLink
from dshm_plugin.dsh.changes import Changes
from dshm_plugin.dsh.channel import Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.files.downloads import Downloads
from dshm_plugin.files.spool import Spool
from dshm_plugin.files.staging import Staging
from dshm_plugin.outcomes.polls import Polls
from dshm_plugin.questions.open_questions import OpenQuestions
from dshm_plugin.state.database import Database


class Services:
    def __init__(self, config: Config, dsh: Dsh, dsh_version: str, db: Database) -> None:
        self.config, self.dsh, self.dsh_version, self.db = config, dsh, dsh_version, db
        self.allowances = Allowances()
        self.changes = Changes()
        self.directory = Directory(dsh, db, config.workspaces)
        self.questions = OpenQuestions(dsh, db, self.changes)
        self.listing = Listing(dsh, db, self.directory, self.questions)
        self.viewer = Viewer(dsh, db, self.directory, self.questions, self.changes)
        self.polls = Polls(dsh, db, self.directory, self.changes)
        self.spool = Spool(self.directory, config.state_path)
        self.staging = Staging(dsh, db, self.directory, self.spool)
        self.downloads = Downloads(dsh, self.directory, self.viewer, self.spool)
        self.dispatcher = Dispatcher(db, self.changes)
        planner = Planner(dsh, self.directory, self.staging, self.questions)
        self.admission = Admission(db, self.directory, planner, self.staging, self.dispatcher)
        self.relay = RelayLink(config.relay, config.port, db, config.state_path) if config.relay else None
        self.loops: list[Callable[[], Coroutine[None, None, None]]] = [self.staging.sweep_forever]
        if self.relay:
            self.loops.append(self.relay.run)
        if config.telegram:
            # Its library takes most of a second to load.
            from dshm_plugin.telegram.channel import TelegramChannel

            self.loops.append(TelegramChannel(config, dsh, db, self.directory, self.admission, self.changes).run)

    def take_notice(self, notice: Json) -> None:
        match notice["notice"]:
            case "changed":
                self.changes.announce(notice["sessionId"], journal=notice["journal"])
            case "asked":
                self.questions.asked(notice)
            case "settled":
                self.questions.settled(notice)
