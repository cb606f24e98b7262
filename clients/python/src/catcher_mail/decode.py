"""Converts the API's JSON to dataclasses."""

import dataclasses
import functools
import types
from datetime import datetime
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from .errors import CatcherError
from .names import api_name

__tracebackhide__ = True

Model = TypeVar("Model")


def decode(model: type[Model], data: dict[str, Any], **given: object) -> Model:
    """Fills each field that is not `given` from `data`. Unknown keys are ignored, so a newer server still works."""
    values = dict(given)
    for name, field_type in _field_types(model).items():  # type: ignore[arg-type]  # a class is hashable
        if name in given:
            continue
        key = api_name(name)
        if key not in data and not _is_optional(field_type):
            raise CatcherError(f'The answer has no "{key}". Check that CATCHER_URL names a catcher.')
        values[name] = _decode_value(field_type, data.get(key))
    return model(**values)


@functools.cache
def _field_types(model: type) -> dict[str, Any]:
    return get_type_hints(model)


def _is_optional(field_type: Any) -> bool:
    """The models' only unions are `X | None`."""
    return get_origin(field_type) is types.UnionType


def _decode_value(field_type: Any, value: Any) -> Any:
    if value is None:
        return None
    if _is_optional(field_type):
        return _decode_value(get_args(field_type)[0], value)
    if get_origin(field_type) is list:
        item_type = get_args(field_type)[0]
        return [_decode_value(item_type, item) for item in value]
    if field_type is datetime:
        return _decode_time(value)
    if isinstance(field_type, type) and dataclasses.is_dataclass(field_type):
        return decode(field_type, value)
    return value


def _decode_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None  # a mail's Date header can be outside the years 1 to 9999
