"""docs/settings.md, made from the settings classes: `make docs`."""

import pkgutil
from importlib import import_module

from pydantic import AliasChoices

import claimline.settings
from claimline.settings.base import Settings

HEAD = """# Settings

Settings are environment variables. A command's options win over them.
`make docs` writes this page from the code.
"""
TITLES = {"base": "General", "backends": "Back ends", "web": "Search and pages", "video": "YouTube"}


def fields_by_area():
    names = sorted(module.name for module in pkgutil.iter_modules(claimline.settings.__path__))
    for name in sorted(names, key=lambda name: name != "base"):
        module = import_module(f"claimline.settings.{name}")
        classes = [each for each in Settings.__subclasses__() if each.__module__ == module.__name__]
        fields = {key: field for each in classes for key, field in each.model_fields.items()}
        if fields:
            yield TITLES.get(name, name.capitalize()), fields


def variables(name, field):
    alias = field.validation_alias or f"claimline_{name}"
    names = alias.choices if isinstance(alias, AliasChoices) else [alias]
    return list(dict.fromkeys(each.upper() for each in names))


def default(field):
    value = field.default
    if field.default_factory or value in (None, ()):
        return ""
    if isinstance(value, dict):
        return "built in"
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return f"`{','.join(value) if isinstance(value, tuple | list) else value}`"


def page():
    lines = [HEAD]
    for title, fields in fields_by_area():
        lines += [f"## {title}", "", "| Variable | Default | Meaning |", "|---|---|---|"]
        for name, field in fields.items():
            names = " or ".join(f"`{each}`" for each in variables(name, field))
            lines.append(f"| {names} | {default(field)} | {field.description} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
