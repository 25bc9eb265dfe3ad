"""The base of every record that the method works on."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, FailFast, TypeAdapter, computed_field, model_validator

from claimline.method.messages import Coded, Message

_Codes = dict[str, Coded | list[Coded | None] | dict[str, Coded | None]]
_FAIL_FAST = FailFast()


class Model(BaseModel):
    """An immutable record, which workers can share. Unknown fields are ignored on reading."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        validate_by_name=True,
        serialize_by_alias=True,
        # Schemas are built on first use: a function pays only for the records that it touches.
        defer_build=True,
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        """Stop reading a list at its first fault: naming a million of them takes gigabytes."""
        for field in cls.__pydantic_fields__.values():
            if get_args(field.annotation)[1:] == (...,) and _FAIL_FAST not in field.metadata:
                # First, since it applies to the tuple itself and not to a validator around it.
                field.metadata.insert(0, _FAIL_FAST)

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return self.model_copy(update=changes)


class Worded(Model):
    """A record that holds sentences of ours. Their codes are stored beside them, in `messages`."""

    prose: ClassVar[tuple[str, ...]]
    """The fields that hold them: each a string, or a tuple or dict of strings."""

    @computed_field(exclude_if=lambda codes: not codes)  # type: ignore[prop-decorator]
    @property
    def messages(self) -> _Codes:
        """Return the codes of the record's sentences, by field and in that field's shape.

        A text with no code has none, or null.
        """
        return {name: codes for name in self.prose if (codes := _codes(getattr(self, name)))}

    @model_validator(mode="wrap")
    @classmethod
    def _keep_codes(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        record = validate(data)
        if isinstance(data, dict):
            stored = _reader().validate_python(data["messages"]) if "messages" in data else {}
            for name in cls.prose:
                if codes := stored.get(name) or _codes(data.get(name)):
                    vars(record)[name] = _with_codes(getattr(record, name), codes)
        return record


@cache
def _reader() -> TypeAdapter[_Codes]:
    return TypeAdapter(_Codes, config=ConfigDict(allow_inf_nan=False))


def _codes(text: Any) -> Any:
    if isinstance(text, dict):
        return {key: _codes(each) for key, each in text.items()}
    if isinstance(text, tuple | list):
        return codes if any(codes := [_codes(each) for each in text]) else None
    return text.coded if isinstance(text, Message) else None


def _with_codes(text: Any, codes: Any) -> Any:
    """Attach stored codes to their texts.

    Codes that do not fit, as after an edit by hand, are dropped; the text never is.
    """
    match text, codes:
        case str(), {"code": str()}:
            return Message.of(text, codes)
        case tuple(), list() if len(text) == len(codes):
            return tuple(map(_with_codes, text, codes))
        case dict(), dict():
            return {key: _with_codes(each, codes.get(key)) for key, each in text.items()}
    return text
