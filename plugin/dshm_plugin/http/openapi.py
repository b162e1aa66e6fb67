"""The API as an OpenAPI document, made from the route table and the wire types.

`python -m dshm_plugin.http.openapi > docs/openapi.json` renews the published file.
"""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from dshm_plugin import HOST_VERSION
from dshm_plugin.errors import STATUS
from dshm_plugin.http.routes import ROUTES, Content, Route, Schema
from dshm_plugin.wire.responses import Error, Receipt
from dshm_plugin.wire.text import UUID_PATTERN

type Document = dict[str, Any]
type References = Mapping[type, Schema]

DESCRIPTION = (
    "Times are milliseconds since 1970. Limits on text are in bytes of UTF-8, so a string that fits its `maxLength` "
    "may still be refused. A request with an `Origin` or `Sec-Fetch-Site` header is always refused."
)
_ANY_ROUTE = (400, 401, 403, 404, 413, 429, 500, 503)
_REJECTIONS = (400, 403, 404, 409)
_SEGMENT: Schema = {"type": "string", "minLength": 1, "maxLength": 256, "pattern": r"^[^/\\\x00-\x1f\x7f-\x9f]+$"}
_FILE_NAME = {
    "name": "X-File-Name",
    "in": "header",
    "description": "Percent-encoded UTF-8, without a slash, backslash or control character.",
    "schema": {"type": "string", "default": "upload"},
}


class _UntitledSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        """A key that may be left out may still not be null, so null is no default."""
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


def document() -> Document:
    references, components = _schemas()
    paths: dict[str, Document] = {}
    for route in ROUTES:
        paths.setdefault(f"/v1{route.path}", {})[route.method.lower()] = _operation(route, references)
    return {
        "openapi": "3.1.0",
        "info": {"title": "DSH Mobile API", "version": HOST_VERSION, "description": DESCRIPTION},
        "security": [{"deviceToken": []}],
        "paths": paths,
        "components": {"securitySchemes": {"deviceToken": {"type": "http", "scheme": "bearer"}}, "schemas": components},
    }


def text() -> str:
    return json.dumps(document(), indent=1, ensure_ascii=False) + "\n"


def _schemas() -> tuple[References, Document]:
    shapes = [Error, *(each for route in ROUTES for each in (route.takes, route.gives) if isinstance(each, type))]
    references, definitions = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
        ref_template="#/components/schemas/{model}",
        schema_generator=_UntitledSchema,
    )
    return {shape: reference for (shape, _), reference in references.items()}, definitions["$defs"]


def _operation(route: Route, references: References) -> Document:
    operation: Document = {"summary": route.summary, "parameters": _parameters(route)}
    if not route.needs_token:
        operation["security"] = []
    if route.takes:
        operation["requestBody"] = {"required": True, **_content(route.takes, references)}
    return operation | {
        "responses": {str(status): each for status, each in sorted(_replies(route, references).items())}
    }


def _parameters(route: Route) -> list[Mapping[str, object]]:
    uuid = {"type": "string", "pattern": UUID_PATTERN}
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": uuid if name == "requestId" else _SEGMENT}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    in_query = [
        {"name": name, "in": "query", "required": "minItems" in schema, "schema": schema}
        for name, schema in route.query.items()
    ]
    return [*in_path, *in_query, *([_FILE_NAME] if isinstance(route.takes, tuple) else [])]


def _replies(route: Route, references: References) -> dict[int, Document]:
    is_command = route.method == "POST" and route.gives is Receipt
    replies = {route.status: {"description": HTTPStatus(route.status).phrase, **_content(route.gives, references)}}
    for status in (*_ANY_ROUTE, *([415] if route.takes else []), *([409] if is_command else [])):
        codes = ", ".join(f"`{code}`" for code, its_status in STATUS.items() if its_status == status)
        replies[status] = {"description": codes, **_content(Error, references)}
    if is_command:
        replies[202] = {"description": "The receipt is `pending` or `uncertain`", **_content(Receipt, references)}
        either = {"anyOf": [references[Error], references[Receipt]]}
        for status in _REJECTIONS:
            replies[status]["description"] += "; a `rejected` receipt if the command had been admitted"
            replies[status]["content"]["application/json"]["schema"] = either
    return replies


def _content(content: Content, references: References) -> Document:
    if isinstance(content, tuple):
        return {"content": {media_type: {"schema": {"type": "string", "format": "binary"}} for media_type in content}}
    return {"content": {"application/json": {"schema": references[content]}}} if content else {}


if __name__ == "__main__":
    print(text(), end="")
