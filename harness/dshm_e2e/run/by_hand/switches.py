"""A switch for each registered fault: its form's fields become the call that a scenario would make."""

from collections.abc import Container, Iterator, Mapping
from datetime import timedelta
from inspect import Parameter

from pydantic import TypeAdapter, ValidationError

from dshm_e2e.core import FAULTS, Fault, Mistake
from dshm_e2e.run.by_hand.lines import LineRunner


def faults_of(owners: Container[str]) -> list[type[Fault]]:
    """The phone's come before the network's."""
    by_owner = sorted(sorted(FAULTS), key=lambda call: call.partition(".")[0], reverse=True)
    return [FAULTS[call] for call in by_owner if call.partition(".")[0] in owners]


def offered(owners: Container[str]) -> Iterator[type[Fault]]:
    """A fault that takes an object of the scenario has no switch, and is left to the prompt."""
    for fault in faults_of(owners):
        if not any(hasattr(each.annotation, "_fields") for each in fault.signature().parameters.values()):
            yield fault


def switch_on(lines: LineRunner, fault: type[Fault], fields: Mapping[str, str]) -> None:
    if fault.lasts == "block":
        lines.hold(call_of(fault, fields))
    else:
        is_trap = fault.strike.__annotations__["return"] is not None
        lines.run("trap = " * is_trap + call_of(fault, fields))


def call_of(fault: type[Fault], fields: Mapping[str, str]) -> str:
    """An empty field leaves its parameter's default. A length of time is given in seconds."""
    arguments = []
    for name, parameter in fault.signature().parameters.items():
        if text := fields.get(name, "").strip():
            arguments.append(f"{name}={_value(parameter, text)!r}")
        elif parameter.default is parameter.empty:
            raise Mistake(f"`{fault.call}` needs {name}. Fill in its field.")
    return f"{fault.call}({', '.join(arguments)})"


def _value(parameter: Parameter, text: str) -> object:
    try:
        is_number = parameter.annotation in (timedelta, float)
        given = TypeAdapter(int).validate_python(text) if is_number else text
        return TypeAdapter(parameter.annotation).validate_python(given)
    except ValidationError as error:
        raise Mistake(f"{parameter.name} cannot be {text[:80]!r}. {error.errors()[0]['msg']}.") from None
