"""The steps that are no single fault: what the user, the agent and the desktop do."""

from collections.abc import Callable

from dshm_e2e.mobile.chaos_steps import Effect
from dshm_e2e.mobile.faults.app import KillApp
from dshm_e2e.mobile.faults.owner import RecoveryHold
from dshm_e2e.run.chaos.fault_steps import MAX_KILLS, NEEDS, POWER, SCREEN, kind_of
from dshm_e2e.run.chaos.plan import Need, Plan, PlannedChat, StepKind, phone
from dshm_e2e.run.chaos.statements import Variable

type Play = Callable[[Plan, PlannedChat], None]

ACTIONS: dict[str, StepKind] = {}

DSH = Need("a DSH that is up", lambda plan, _: not plan.under(Effect.ENDS_TURNS))
NO_WALK = Need("a schedule in which the user does not wander", lambda plan, _: not plan.is_walk)
CONNECTION = Need("a connection", lambda plan, _: plan.online)
WORK = Need("a running task with no open question", lambda _, chat: chat.running and not chat.asking)
OWN_PROMPT = Need(
    "a connection, and a prompt from the phone at the end of the queue",
    lambda plan, chat: plan.online and chat.queue and plan.from_phone[chat.queue[-1]],
)
SPARE_KILL = Need("a connection, and at most one kill before", lambda plan, _: plan.online and plan.kills < MAX_KILLS)

# `ScheduleStep` plays it, since only that knows its seed. It has no weight, since only a walk draws it.
WANDER = "wander"
NO_TASKS = Need("a schedule with no task of its own", lambda plan, _: not plan.from_phone)
ACTIONS[WANDER] = StepKind(0, (NO_TASKS, POWER, SCREEN), lambda plan, _: None, in_chat=False, is_fault=False)

computer, network, backup, reply = map(Variable, ("computer", "network", "backup", "reply"))


def action(weight: int, *needs: Need, in_chat: bool = True, is_fault: bool = False) -> Callable[[Play], Play]:
    def register(play: Play) -> Play:
        all_needs = (*needs, DSH, NO_WALK) if in_chat else needs
        ACTIONS[play.__name__.replace("_", "-")] = StepKind(weight, all_needs, play, in_chat, is_fault)
        return play

    return register


@action(8, CONNECTION)
def send(plan: Plan, chat: PlannedChat) -> None:
    plan.take_up_phone(chat)
    task, prompt = plan.new_task(chat, from_phone=True)
    plan.add(phone.send(chat.variable, prompt).into(task), phone.go_home())


@action(6, OWN_PROMPT)
def delete(plan: Plan, chat: PlannedChat) -> None:
    look(plan, chat)
    plan.add(phone.remove_from_queue(chat.queue.pop()), phone.go_home())


@action(2, Need("a connection and a running task", lambda plan, chat: plan.online and chat.running))
def stop(plan: Plan, chat: PlannedChat) -> None:
    look(plan, chat)
    plan.add(phone.stop(chat.end_turn(well=False)), phone.go_home())


@action(6, Need("a connection and an open question", lambda plan, chat: plan.online and chat.asking))
def answer(plan: Plan, chat: PlannedChat) -> None:
    look(plan, chat)
    plan.add(phone.answer("Yes"), chat.task.wait_until("running"), phone.go_home())
    chat.asking = False


@action(1, CONNECTION)
def look(plan: Plan, chat: PlannedChat) -> None:
    plan.open(chat)


@action(6, WORK)
def finish(plan: Plan, chat: PlannedChat) -> None:
    plan.add(chat.end_turn(well=True).finish("Done"))


@action(2, WORK)
def fail(plan: Plan, chat: PlannedChat) -> None:
    plan.add(chat.end_turn(well=False).fail("Out of credit"))


@action(3, WORK)
def ask(plan: Plan, chat: PlannedChat) -> None:
    plan.add(chat.task.ask("Go on?", "Yes", "No"))
    chat.asking = True


@action(1)
def desktop_send(plan: Plan, chat: PlannedChat) -> None:
    task, prompt = plan.new_task(chat, from_phone=False)
    plan.add(chat.variable.send_from_desktop(prompt).into(task))


@action(6, Need("a queued prompt", lambda _, chat: chat.queue))
def desktop_delete(plan: Plan, chat: PlannedChat) -> None:
    plan.add(chat.queue.pop(0).delete_on_desktop())


@action(1, Need("a running task", lambda _, chat: chat.running))
def desktop_stop(plan: Plan, chat: PlannedChat) -> None:
    task = chat.end_turn(well=False)
    plan.add(task.wait_until_at_work(), chat.variable.stop_on_desktop(), task.wait_until("stopped"))


@action(4, Need("an open question", lambda _, chat: chat.asking))
def desktop_answer(plan: Plan, chat: PlannedChat) -> None:
    plan.add(chat.task.answer_on_desktop("Yes"))
    chat.asking = False


@action(3, CONNECTION, is_fault=True)
def send_losing_reply(plan: Plan, chat: PlannedChat) -> None:
    plan.add(network.hold_reply("message").into(reply), reply.lose())
    send(plan, chat)
    plan.add(reply.wait_until_caught())


@action(2, SPARE_KILL, is_fault=True)
def send_and_die(plan: Plan, chat: PlannedChat) -> None:
    plan.take_up_phone(chat)
    task, prompt = plan.new_task(chat, from_phone=True)
    plan.add(network.hold_reply("message").into(reply))
    plan.add(phone.tap_send(phone.draft(chat.variable, prompt)).into(task), reply.wait_until_caught())
    kind_of(KillApp, KillApp.chaos[0]).play(plan, chat)
    plan.add(reply.lose(), task.wait_until_in_dsh())
    plan.disturbed = True


@action(1, NEEDS[Effect.SURPRISES], NEEDS[Effect.NEEDS_CALM], in_chat=False, is_fault=True)
def restore(plan: Plan, chat: PlannedChat) -> None:
    """The backup is older than every command. The owner releases the hold at `heal`."""
    if (backing_up := computer.back_up().into(backup)) not in plan.statements:
        plan.statements.insert(0, backing_up)
    plan.add(computer.restore(backup))
    kind_of(RecoveryHold, RecoveryHold.chaos[0]).play(plan, chat)


@action(10, Need("a fault that lasts", lambda plan, _: plan.blocks), in_chat=False)
def heal(plan: Plan, _: PlannedChat) -> None:
    plan.heal()
    plan.disturbed = True
