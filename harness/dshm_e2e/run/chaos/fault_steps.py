"""Makes a kind of step out of what a fault declares."""

from functools import partial
from typing import cast

from dshm_e2e.core import Fault, given
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.run.chaos.plan import Need, Plan, PlannedChat, StepKind
from dshm_e2e.run.chaos.statements import Invocation, Variable

# Android waits four times longer before each restart of a service. A third wait would outlast the wait for quiet.
MAX_KILLS = 2
OF_THE_APP = Effect.KILLS_APP | Effect.FORCE_STOPS_APP | Effect.ENDS_APP
RADIOS = Effect.SETS_RADIOS | Effect.SPOILS_WIFI

trap = Variable("trap")

POWER = Need("a phone that is on", lambda plan, _: not plan.under(Effect.SWITCHES_OFF))
SCREEN = Need("a screen that is on", lambda plan, _: not plan.under(Effect.LOCKS_SCREEN))
GOOD_WIFI = Need("a Wi-Fi that works", lambda plan, _: not plan.under(Effect.SPOILS_WIFI))
NEEDS = {
    Effect.SURPRISES: Need("a user who has wandered", lambda plan, _: plan.is_walk),
    Effect.NEEDS_CALM: Need("every earlier fault healed", lambda plan, _: not plan.blocks),
    Effect.FAKES_CERTIFICATE: Need(
        "a network that shows no false certificate yet", lambda plan, _: not plan.under(Effect.FAKES_CERTIFICATE)
    ),
    Effect.KILLS_APP: Need(
        "an app that has been opened since it last died, and at most one kill before",
        lambda plan, _: plan.app_alive and plan.kills < MAX_KILLS,
    ),
    Effect.FORCE_STOPS_APP: Need("an app that has been opened since it last died", lambda plan, _: plan.app_alive),
    RADIOS: Need(
        "a phone that is on, and not in airplane mode",
        lambda plan, _: not plan.under(Effect.SWITCHES_OFF | Effect.SETS_RADIOS),
    ),
    Effect.ENDS_RELAY: Need(
        "the relay route, and a relay that is up", lambda plan, _: plan.relayed and not plan.under(Effect.ENDS_RELAY)
    ),
    Effect.ON_SCREEN: Need("a connection", lambda plan, _: plan.online and not plan.under(Effect.ENDS_TURNS)),
    Effect.ENDS_TURNS: Need("empty queues", lambda plan, _: not any(chat.queue for chat in plan.chats.values())),
}


def kind_of(fault: type[Fault], step: ChaosStep) -> StepKind:
    needs = [need for effect, need in NEEDS.items() if effect & step.effect]
    of_the_phone = fault.call.startswith("phone.") or step.effect & (OF_THE_APP | Effect.SWITCHES_OFF)
    if of_the_phone or "device" in given.needs(fault):
        needs.append(POWER)
    if step.effect & RADIOS:
        needs.append(GOOD_WIFI)
    elif of_the_phone:
        needs.append(SCREEN)
    needs.append(Need(step.needs or f"no {step.name} that still lasts", lambda plan, _: step not in plan.lasting))
    return StepKind(step.weight, needs, partial(_play, fault, step), in_chat=False, is_fault=True)


def _play(fault: type[Fault], step: ChaosStep, plan: Plan, chat: PlannedChat) -> None:
    if Effect.ON_SCREEN in step.effect:
        plan.open(chat)
    if Effect.KILLS_APP in step.effect:
        plan.go_home()
        plan.kills += 1
    if Effect.ENDS_TURNS in step.effect:
        plan.add(*(chat.end_turn(well=False).wait_until_at_work() for chat in plan.chats.values() if chat.running))

    bound = fault.signature().bind(**step.alternate if step.alternate and plan.uses[step.name] % 2 else step.arguments)
    invocation = Invocation.of(str(fault.brief_call if step.brief else fault.call), *bound.args, **bound.kwargs)
    if fault.lasts == "block" and not step.brief:
        plan.begin(step, invocation)
    elif step.decide:
        plan.add(invocation.into(trap), cast(Invocation, step.decide(trap)))
    else:
        plan.add(invocation)
        if fault.lasts == "scenario":
            plan.to_the_end.append(step)
    if step.mended_by:
        plan.leave_unmended(step)

    plan.uses[step.name] += 1
    plan.app_alive &= not step.effect & (OF_THE_APP | Effect.SWITCHES_OFF)
    plan.force_stopped |= Effect.FORCE_STOPS_APP in step.effect
    # An app that has only been ended starts with new connections. Any other fault may have left it a dead one.
    plan.disturbed |= fault.lasts != "moment" or not step.effect or step.effect not in OF_THE_APP
