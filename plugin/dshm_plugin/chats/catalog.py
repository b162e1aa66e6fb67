"""What a chat can be run with: DSH's presets and models."""

import asyncio

from dshm_plugin.dsh.channel import DshError, Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.wire.responses import DefaultModel, Model, Models, Named

MAX_PRESETS = 100
MAX_MODELS = 1000


async def presets(dsh: Dsh) -> list[Named]:
    return [_named(each) for each in await dsh.presets() if not each.get("broken")][:MAX_PRESETS]


async def models(dsh: Dsh) -> Models:
    catalog = await dsh.models()
    listed = Models(items=await asyncio.gather(*(_describe(dsh, *entry) for entry in _entries(catalog))))
    if default := catalog.get("default"):
        listed["default"] = DefaultModel(provider=default["provider"], model=default["model"])
        if effort := default.get("reasoningEffort"):
            listed["default"]["reasoningEffort"] = effort
    return listed


async def offers_model(dsh: Dsh, provider: str, model_id: str, effort: str | None) -> bool:
    return any(
        (group, model["id"]) == (provider, model_id) and effort in (None, *(each["id"] for each in _efforts(model)))
        for group, model in _entries(await dsh.models())
    )


def _entries(catalog: Json) -> list[tuple[str, Json]]:
    return [(group["id"], model) for group in catalog["groups"] for model in group["models"]][:MAX_MODELS]


def _efforts(model: Json) -> list[Named]:
    return [_named(each) for each in (model.get("reasoning") or {}).get("efforts", ())]


def _named(entry: Json) -> Named:
    return Named(id=entry["id"], name=entry.get("name") or entry["id"])


async def _describe(dsh: Dsh, provider: str, model: Json) -> Model:
    try:
        modalities = await dsh.modalities(provider, model["id"])
    except DshError:
        modalities = None
    images = None if modalities is None else "image" in modalities
    described = Model(provider=provider, id=model["id"], name=_named(model)["name"], supportsImages=images)
    if efforts := _efforts(model):
        described["reasoningEfforts"] = efforts
    return described
