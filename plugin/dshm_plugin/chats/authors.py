"""DSH gives the model its own notes in the user's role. This tells them from what a person wrote."""

from dshm_plugin.dsh.channel import Json
from dshm_plugin.wire.responses import MessageKind

EVENTS = {
    "agent-message",
    "cordis-host-runner",
    "goal",
    "schedule",
    "subagent-settled",
    "team-message",
    "tool-jobs",
    "webhook",
}
CONTEXT = {
    "agent-instructions",
    "compact-checkpoint",
    "model-selection",
    "plan-mode",
    "plugin:hindsight",
    "ptc-mode",
    "repeat-tool-reminder",
    "runtime-context",
    "session-reference",
    "skill-catalog",
    "skill-invocation",
    "time-context",
    "tool-registry",
    "user-approval",
    "working-directory",
}


def kind_of(source: Json) -> MessageKind | None:
    """A source that is not known may speak for a person, unless it names a `form`, as DSH's notes do."""
    if source["kind"] == "user":
        return "message"
    if source["kind"] in EVENTS:
        return "agent_event"
    return "context" if source["kind"] in CONTEXT or "form" in source else None
