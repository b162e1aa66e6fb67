from pathlib import Path

import schemathesis

from dshm_plugin.http import openapi
from dshm_plugin.http.routes import ROUTES

PUBLISHED = Path(__file__).parents[3] / "docs" / "openapi.json"


def test_the_published_file_is_current():
    assert PUBLISHED.read_text() == openapi.text(), "run: python -m dshm_plugin.http.openapi > docs/openapi.json"


def test_it_is_valid_openapi_with_every_route():
    schema = schemathesis.openapi.from_path(PUBLISHED)
    schema.validate()

    described = {each.ok().label for each in schema.get_all_operations()}
    assert described == {f"{route.method} /v1{route.path}" for route in ROUTES}
