"""A scenario's statements as values. They are executed as they are, and become text only to be shown."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any


@dataclass(frozen=True)
class Variable:
    """A fixture, or an earlier result. Calling any method on it gives the `Invocation` that stands for that call."""

    _name: str

    def __str__(self) -> str:
        return self._name

    def __getattr__(self, method: str) -> Callable[..., "Invocation"]:
        if method.startswith("_"):
            raise AttributeError(method)
        return lambda *arguments, **named: Invocation(self, method, arguments, named)


@dataclass(frozen=True)
class Invocation:
    receiver: Variable
    method: str
    arguments: tuple[object, ...] = ()
    named: Mapping[str, object] = field(default_factory=dict)
    result: Variable | None = None
    body: list["Invocation"] | None = None
    """With one, it is a `with` block."""

    @classmethod
    def of(cls, call: str, /, *arguments: object, **named: object) -> "Invocation":
        """Of a call such as `phone.kill_app`."""
        owner, method = call.split(".")
        return cls(Variable(owner), method, arguments, named)

    def __str__(self) -> str:
        named = (f"{name}={_source(value)}" for name, value in self.named.items())
        return f"{self.receiver}.{self.method}({', '.join([*map(_source, self.arguments), *named])})"

    def into(self, result: Variable) -> "Invocation":
        return replace(self, result=result)


def walk(statements: Iterable[Invocation]) -> Iterator[Invocation]:
    for statement in statements:
        yield statement
        yield from walk(statement.body or ())


def execute(statements: Iterable[Invocation], variables: dict[str, Any]) -> None:
    for statement in statements:
        value = _value(statement, variables)
        if statement.body is not None:
            with value:
                execute(statement.body, variables)
        elif statement.result:
            variables[str(statement.result)] = value


def lines(statements: Iterable[Invocation]) -> Iterator[str]:
    for statement in statements:
        if statement.body is not None:
            yield f"with {statement}:"
            yield from (f"    {line}" for line in [*lines(statement.body)] or ["pass"])
        else:
            yield f"{statement.result} = {statement}" if statement.result else str(statement)


def _value(term: object, variables: Mapping[str, Any]) -> Any:
    if isinstance(term, Invocation):
        method = attrgetter(term.method)(_value(term.receiver, variables))
        named = {name: _value(each, variables) for name, each in term.named.items()}
        return method(*(_value(each, variables) for each in term.arguments), **named)
    return variables[str(term)] if isinstance(term, Variable) else term


def _source(term: object) -> str:
    if isinstance(term, str):
        return json.dumps(term, ensure_ascii=False)
    return str(term) if isinstance(term, Invocation | Variable) else repr(term)
