"""The way from a function's arguments to JSON and back, on which no number may lose a digit."""

import functools
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import SecretBytes, SecretStr, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import PydanticSerializationError

_ANY: TypeAdapter[Any] = TypeAdapter(Any)


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal)


def dumps(value: Any) -> str:
    """Write JSON in which a Decimal is a number with its own digits, which json and pydantic cannot do."""
    return _write(_ANY.dump_python(value, by_alias=True))


def _write(value: Any) -> str:
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise ValueError(f"{value} is not a number that JSON can hold")
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return json.dumps(value, allow_nan=False)
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(_key(key))}:{_write(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        return "[" + ",".join(_write(item) for item in value) + "]"
    if isinstance(value, Iterator):
        raise ValueError("an iterator would be used up by writing it as JSON")
    return _write(_ANY.dump_python(value, mode="json"))


def _key(key: Any) -> str:
    return str(_ANY.dump_python(key, mode="json"))


class Unfit(ValueError):
    """The arguments cannot be given to the function as they are."""


class Parameters:
    """The parameters of one function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        for parameter in self._signature.parameters.values():
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
                raise TypeError(f"{function.__name__} must take {parameter.name} by name, as a proposal gives it")
        # The object would be sent as an argument, with all its fields, and a copy of it would run.
        if next(iter(self._signature.parameters), None) in ("self", "cls"):
            raise TypeError(f"{function.__name__} is a method: gate it on its object, as in visto.action(shop.refund)")

    @functools.cached_property
    def _adapter(self) -> TypeAdapter[dict[str, Any]]:
        # Pydantic validates arguments by calling a function, so it gets a stand-in that only returns them.
        # This waits for the first use, because an annotation may name a class that is defined further down.
        def collect(**arguments: Any) -> dict[str, Any]:
            return arguments

        parameters = self._signature.parameters.values()
        collect.__module__ = self._function.__module__
        collect.__annotations__ = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
        collect.__signature__ = inspect.Signature(list(parameters))  # type: ignore[attr-defined]
        return TypeAdapter(collect)  # type: ignore[arg-type]

    @functools.cached_property
    def _aliases(self) -> dict[str, str]:
        """The parameters that have another name in the schema, and so in a proposal."""
        schema: Any = self._adapter.core_schema
        if schema["type"] == "definitions":
            schema = schema["schema"]
        arguments = schema["arguments_schema"]["arguments_schema"]
        return {argument["name"]: argument["alias"] for argument in arguments if isinstance(argument.get("alias"), str)}

    def schema(self) -> dict[str, Any]:
        schema = self._adapter.json_schema(schema_generator=_DecimalsAsNumbers)
        # Pydantic says nothing of a **kwargs that takes any value, and Visto would then refuse every other field.
        schema.setdefault("additionalProperties", True)
        return schema

    def encode(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Turn a call into a proposal's arguments. Defaults are filled in, so that the approver sees them."""
        # A framework calls with the parameters' own names, and a plain tool loop with those that the model wrote.
        names = {alias: name for name, alias in self._aliases.items() if name not in kwargs}
        bound = self._signature.bind(*args, **{names.get(key, key): value for key, value in kwargs.items()})
        bound.apply_defaults()
        arguments = {}
        for name, value in bound.arguments.items():
            parameter = self._signature.parameters[name]
            if isinstance(value, FieldInfo):
                if value.is_required():
                    raise TypeError(f"missing a required argument: {name!r}")
                value = value.get_default(call_default_factory=True)
            default = parameter.default.default if isinstance(parameter.default, FieldInfo) else parameter.default
            if parameter.kind is parameter.VAR_KEYWORD:
                arguments.update(value)
            elif value is not None or default is not None:
                # An optional parameter that is None is left out, since few schemas allow null.
                arguments[self._aliases.get(name, name)] = value
        try:
            encoded: dict[str, Any] = loads(dumps(arguments))
        except ValueError as error:
            raise Unfit(str(error)) from None
        # Nobody should be asked to approve what the function could not then be given.
        self.decode(encoded)
        return encoded

    def decode(self, approved: dict[str, Any]) -> dict[str, Any]:
        """Turn approved arguments into the function's own types, or raise Unfit if that would change them."""
        adapter = self._adapter
        try:
            decoded = adapter.validate_python(_with_floats(approved), strict=False)
        except ValidationError as error:
            faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
            raise Unfit("; ".join(faults)) from None
        except Exception as error:
            raise Unfit(f"a validator raised {error!r}") from error
        aliased = {self._aliases.get(name, name): value for name, value in decoded.items()}
        plain = _ANY.dump_python(aliased, by_alias=True)
        for name, value in approved.items():
            if name not in plain or not _is_kept(value, plain[name]):
                raise Unfit(f"{name}: the function's type would round, change or drop a value")
        return decoded


class _DecimalsAsNumbers(GenerateJsonSchema):
    """Pydantic would also allow a text for a Decimal, which a rule could not compare with a number."""

    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        limits = {key: float(schema[key]) for key in ("le", "ge", "lt", "gt", "multiple_of") if key in schema}
        float_schema: Any = {"type": "float", **limits}
        return self.float_schema(float_schema)

    def encode_default(self, dft: Any) -> Any:
        """Pydantic answers a PydanticSerializationError by leaving the default out, with a warning."""
        try:
            text = dumps(dft)
        except ValueError as error:
            raise PydanticSerializationError(str(error)) from None
        default = json.loads(text)
        if not _is_kept(loads(text), default):
            raise PydanticSerializationError("a float would round it")
        return default


class _Float(float):
    """A float that prints its original digits. A Decimal parameter gets those, and any other gets a float."""

    digits: str

    def __str__(self) -> str:
        return self.digits


def _with_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_floats(item) for item in value]
    if isinstance(value, Decimal):
        number = _Float(value)
        number.digits = str(value)
        return number
    return value


def _is_kept(approved: Any, decoded: Any) -> bool:
    """Report whether a decoded value still holds all that was approved."""
    if isinstance(decoded, Enum):
        return _is_kept(approved, decoded.value)
    if isinstance(approved, dict):
        if not isinstance(decoded, Mapping):
            return False
        fields = {_key(key): item for key, item in decoded.items()}
        return all(key in fields and _is_kept(item, fields[key]) for key, item in approved.items())
    if isinstance(approved, list):
        if isinstance(decoded, set | frozenset):
            return all(any(_is_kept(item, member) for member in decoded) for item in approved)
        if not isinstance(decoded, list | tuple):
            return False
        return len(approved) == len(decoded) and all(map(_is_kept, approved, decoded))
    if isinstance(decoded, int | float | Decimal):
        digits = float.__repr__(decoded) if isinstance(decoded, float) else decoded
        try:
            return Decimal(approved) == Decimal(digits)
        except (ArithmeticError, TypeError):
            return False
    if decoded is None or isinstance(decoded, str):
        return bool(approved == decoded)
    if isinstance(decoded, SecretStr | SecretBytes):
        # A call writes a secret as its mask, and the function must not run with that in its place.
        return not approved or approved != str(SecretStr(approved))
    # What remains was parsed from the approved value, such as a date or a UUID.
    return True
