"""What a schedule has done so far, and the scenario that does it.

It holds only what the schedule itself decides, such as which task runs. What the product owes is left to the promises.
"""

from dataclasses import dataclass, field

CHATS = ("chat", "other")
# Android waits four times longer before each restart of a service. A third wait would outlast the wait for quiet.
MAX_KILLS = 2


@dataclass
class Task:
    name: str
    from_phone: bool


@dataclass
class Chat:
    name: str
    running: Task | None = None
    asking: bool = False
    queue: list[Task] = field(default_factory=list)

    @property
    def working(self) -> bool:
        return self.running is not None and not self.asking

    def enter(self, task: Task) -> None:
        self.queue.append(task)
        if not self.running:
            self.running = self.queue.pop(0)

    def end_turn(self, *, well: bool) -> Task:
        """After a turn that did not end well, DSH leaves its queue idle until the next prompt."""
        ended = self.running
        assert ended
        self.running, self.asking = self.queue.pop(0) if well and self.queue else None, False
        return ended


@dataclass
class Spell:
    """A fault that lasts until `heal`: one `with` block."""

    name: str
    cuts_off: bool
    first_line: int


@dataclass
class World:
    relayed: bool
    lines: list[str] = field(default_factory=list)
    chats: dict[str, Chat] = field(default_factory=lambda: {name: Chat(name) for name in CHATS})
    spells: list[Spell] = field(default_factory=list)
    tasks: int = 0
    kills: int = 0
    network: str = "wifi"
    app_alive: bool = True
    """For certain. A kill must prove that it struck."""
    force_stopped: bool = False
    disturbed: bool = False
    """The app may not have noticed yet that a connection is gone."""

    @property
    def powered(self) -> bool:
        return not self.under("switch-off")

    @property
    def online(self) -> bool:
        return not any(spell.cuts_off for spell in self.spells)

    def under(self, name: str) -> bool:
        return any(spell.name == name for spell in self.spells)

    def write(self, *lines: str) -> None:
        self.lines += [f"{'    ' * len(self.spells)}{line}" for line in lines]

    def begin(self, name: str, manager: str, *, cuts_off: bool = True) -> None:
        self.write(f"with {manager}:")
        self.spells.append(Spell(name, cuts_off, len(self.lines)))
        self.disturbed = True

    def heal(self) -> None:
        if self.spells[-1].first_line == len(self.lines):
            self.write("pass")
        self.spells.pop()
        self.disturbed = True

    def new_task(self, chat: Chat, *, from_phone: bool) -> Task:
        self.tasks += 1
        task = Task(f"task{self.tasks}", from_phone)
        chat.enter(task)
        return task

    def take_up_phone(self, chat: Chat) -> None:
        if self.disturbed:
            self.write(f"phone.reopen({chat.name})")
        self.app_alive, self.force_stopped, self.disturbed = True, False, False

    def wind_up(self) -> None:
        """Ends every fault and task, so that the phone owes nothing and no promise is excused."""
        while self.spells:
            self.heal()
        for chat in self.chats.values():
            if chat.running and chat.asking:
                self.write(f'{chat.running.name}.answer_on_desktop("Yes")')
            while chat.running:
                self.write(f'{chat.end_turn(well=True).name}.finish("Done")')
            self.write(*(f"{task.name}.delete_on_desktop()" for task in chat.queue))
        if self.force_stopped:
            self.write("phone.open_app()")
