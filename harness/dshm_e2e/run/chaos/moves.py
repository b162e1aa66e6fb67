"""What a step of a schedule can be: when it is possible, how often it is drawn, and the lines that do it."""

from collections.abc import Callable
from dataclasses import dataclass

from dshm_e2e.run.chaos.world import MAX_KILLS, Chat, World

type Play = Callable[[World, Chat], None]
type Condition = Callable[[World, Chat], object]


@dataclass(frozen=True)
class Move:
    weight: int
    possible: Condition
    play: Play
    in_chat: bool
    is_fault: bool

    @property
    def needs(self) -> str:
        return str(self.play.__doc__)


MOVES: dict[str, Move] = {}
"""A seed's schedules depend on these and on their order. The names are part of the schedule format."""


def _move(weight: int, possible: Condition, *, in_chat: bool, is_fault: bool) -> Callable[[Play], Play]:
    def register(play: Play) -> Play:
        MOVES[play.__name__.replace("_", "-")] = Move(weight, possible, play, in_chat, is_fault)
        return play

    return register


def action(weight: int, possible: Condition) -> Callable[[Play], Play]:
    return _move(weight, possible, in_chat=True, is_fault=False)


def fault(weight: int, possible: Condition, *, in_chat: bool = False) -> Callable[[Play], Play]:
    return _move(weight, possible, in_chat=in_chat, is_fault=True)


# Each docstring says what its move needs. It is shown when a schedule asks for the impossible.

# The user


@action(8, lambda world, chat: world.online)
def send(world: World, chat: Chat) -> None:
    """a connection"""
    world.take_up_phone(chat)
    task = world.new_task(chat, from_phone=True)
    world.write(f'{task.name} = phone.send({chat.name}, "Task {world.tasks}")', "phone.go_home()")


@action(6, lambda world, chat: world.online and chat.queue and chat.queue[-1].from_phone)
def delete(world: World, chat: Chat) -> None:
    """a connection, and a prompt from the phone at the end of the queue"""
    world.take_up_phone(chat)
    world.write(f"phone.open({chat.name})", f"phone.remove_from_queue({chat.queue.pop().name})", "phone.go_home()")


@action(2, lambda world, chat: world.online and chat.running)
def stop(world: World, chat: Chat) -> None:
    """a connection and a running task"""
    world.take_up_phone(chat)
    world.write(f"phone.open({chat.name})", f"phone.stop({chat.end_turn(well=False).name})", "phone.go_home()")


@action(6, lambda world, chat: world.online and chat.asking)
def answer(world: World, chat: Chat) -> None:
    """a connection and an open question"""
    assert chat.running
    world.take_up_phone(chat)
    world.write(f"phone.open({chat.name})", 'phone.answer("Yes")', f'{chat.running.name}.wait_until("running")')
    world.write("phone.go_home()")
    chat.asking = False


@action(1, lambda world, chat: world.online)
def look(world: World, chat: Chat) -> None:
    """a connection"""
    world.take_up_phone(chat)
    world.write(f"phone.open({chat.name})")


# The agent and the desktop


@action(6, lambda world, chat: chat.working)
def finish(world: World, chat: Chat) -> None:
    """a running task with no open question"""
    world.write(f'{chat.end_turn(well=True).name}.finish("Done")')


@action(2, lambda world, chat: chat.working)
def fail(world: World, chat: Chat) -> None:
    """a running task with no open question"""
    world.write(f'{chat.end_turn(well=False).name}.fail("Out of credit")')


@action(3, lambda world, chat: chat.working)
def ask(world: World, chat: Chat) -> None:
    """a running task with no open question"""
    assert chat.running
    world.write(f'{chat.running.name}.ask("Go on?", "Yes", "No")')
    chat.asking = True


@action(1, lambda world, chat: True)
def desktop_send(world: World, chat: Chat) -> None:
    task = world.new_task(chat, from_phone=False)
    world.write(f'{task.name} = {chat.name}.send_from_desktop("Task {world.tasks}")')


@action(6, lambda world, chat: chat.queue)
def desktop_delete(world: World, chat: Chat) -> None:
    """a queued prompt"""
    world.write(f"{chat.queue.pop(0).name}.delete_on_desktop()")


@action(1, lambda world, chat: chat.running)
def desktop_stop(world: World, chat: Chat) -> None:
    """a running task"""
    task = chat.end_turn(well=False).name
    world.write(f"{task}.wait_until_at_work()", f"{chat.name}.stop_on_desktop()", f'{task}.wait_until("stopped")')


@action(4, lambda world, chat: chat.asking)
def desktop_answer(world: World, chat: Chat) -> None:
    """an open question"""
    assert chat.running
    world.write(f'{chat.running.name}.answer_on_desktop("Yes")')
    chat.asking = False


# Faults of the phone


@fault(6, lambda world, _: world.app_alive and world.kills < MAX_KILLS)
def kill_app(world: World, _: Chat) -> None:
    """an app that has been opened since it last died, and at most one kill before"""
    if not (world.lines and world.lines[-1].endswith("phone.go_home()")):
        world.write("phone.go_home()")
    world.write("phone.kill_app()")
    world.app_alive, world.kills = False, world.kills + 1


@fault(1, lambda world, _: world.app_alive)
def force_stop(world: World, _: Chat) -> None:
    """an app that has been opened since it last died"""
    world.write("phone.force_stop_app()")
    world.app_alive, world.force_stopped = False, True


@fault(1, lambda world, _: world.powered)
def update_app(world: World, _: Chat) -> None:
    """a phone that is on"""
    world.write("phone.update_app()")
    world.app_alive = False


@fault(2, lambda world, _: world.powered)
def switch_off(world: World, _: Chat) -> None:
    """a phone that is on"""
    world.begin("switch-off", "phone.switched_off()")
    world.app_alive = False


@fault(2, lambda world, _: world.powered and not world.under("airplane"))
def airplane(world: World, _: Chat) -> None:
    """a phone that is on, and not in airplane mode"""
    world.begin("airplane", "phone.in_airplane_mode()")


@fault(3, lambda world, _: world.powered and not world.under("airplane"))
def handover(world: World, _: Chat) -> None:
    """a phone that is on, and not in airplane mode"""
    world.network, world.disturbed = "cellular" if world.network == "wifi" else "wifi", True
    world.write(f'phone.switch_network("{world.network}")')


# Faults of the link


@fault(3, lambda world, chat: world.online, in_chat=True)
def send_losing_reply(world: World, chat: Chat) -> None:
    """a connection"""
    world.write('reply = network.hold_reply("message")', "reply.lose()")
    send(world, chat)
    world.write("reply.wait_until_caught()")


@fault(2, lambda world, chat: world.online and world.kills < MAX_KILLS, in_chat=True)
def send_and_die(world: World, chat: Chat) -> None:
    """a connection, and at most one kill before"""
    world.take_up_phone(chat)
    task = world.new_task(chat, from_phone=True)
    world.write('reply = network.hold_reply("message")')
    world.write(f'{task.name} = phone.tap_send(phone.draft({chat.name}, "Task {world.tasks}"))')
    world.write("reply.wait_until_caught()")
    kill_app(world, chat)
    world.write("reply.lose()", f"{task.name}.wait_until_in_dsh()")
    world.disturbed = True


@fault(2, lambda world, _: not world.under("unreachable"))
def unreachable(world: World, _: Chat) -> None:
    """a link that is up"""
    world.begin("unreachable", "network.unreachable()")


@fault(1, lambda world, _: not world.under("black-hole"))
def black_hole(world: World, _: Chat) -> None:
    """a link that is no black hole yet"""
    world.begin("black-hole", "network.black_hole()")


@fault(1, lambda world, _: not world.under("slow-link"))
def slow_link(world: World, _: Chat) -> None:
    """a link that is not slow yet"""
    world.begin("slow-link", "network.delayed(each_way_ms=100)", cuts_off=False)


# Faults of the host


@fault(2, lambda world, _: True)
def kill_plugin(world: World, _: Chat) -> None:
    world.write('computer.restart("plugin")')
    world.disturbed = True


@fault(2, lambda world, _: world.relayed and not world.under("kill-relay"))
def kill_relay(world: World, _: Chat) -> None:
    """the relay route, and a relay that is up"""
    world.begin("kill-relay", 'computer.down("relay")')


@fault(1, lambda world, _: not any(chat.queue for chat in world.chats.values()))
def kill_dsh(world: World, _: Chat) -> None:
    """empty queues"""
    tasks = [chat.end_turn(well=False).name for chat in world.chats.values() if chat.running]
    world.write(*(f"{task}.wait_until_at_work()" for task in tasks), 'computer.restart("dsh")')
    world.disturbed = True


@_move(10, lambda world, _: world.spells, in_chat=False, is_fault=False)
def heal(world: World, _: Chat) -> None:
    """a fault that lasts"""
    world.heal()
