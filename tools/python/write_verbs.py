"""Writes libkrige/verbs.py from the verbs' own declarations: write_verbs.py MODULE OUT"""

import importlib.util
import keyword
import sys
from pathlib import Path
from typing import NamedTuple

HEAD = '''"""The verbs of the krige command. Each takes its flags as keywords, and returns its JSON as a dict.

This file is written by the build, from the declarations that the command itself uses.
"""

from . import _flags
from ._flags import Value
from ._results import Progress, Summary
'''
# These shape what the command prints.
NOT_FOR_PYTHON = {"--json", "-q,--quiet"}


class Flag(NamedTuple):
    name: str
    value_name: str
    help: str
    is_required: bool
    may_repeat: bool

    @property
    def is_positional(self) -> bool:
        return not self.name.startswith("-")

    @property
    def is_switch(self) -> bool:
        return not self.value_name and not self.is_positional

    def parameter(self) -> str:
        kind = "bool" if self.is_switch else "Value"
        return f"{identifier(self.name)}: {kind}" + ("" if self.is_required else " | None = None")

    def words(self, names: set[str]) -> str:
        given = f"{self.name!r}, {identifier(self.name)}"
        if self.is_switch:
            opposite = "--no" + self.name[1:]
            return f"_flags.switch({given}, {opposite!r})" if opposite in names else f"_flags.switch({given})"
        if self.is_required:
            given += ", required=True"
        return f"_flags.each({given})" if self.may_repeat else f"_flags.text({given})"

    def described(self) -> str:
        usage = f"{identifier(self.name)} {self.value_name}".strip()
        return f"{usage}\n    " + self.help.replace("\n", "\n    ")


def identifier(name: str) -> str:
    word = name.lstrip("-").lower().replace("-", "_")
    return word + "_" if keyword.iskeyword(word) else word


def function(name: str, summary: str, example: str, declared: list[tuple[str, str, str, bool, bool]]) -> str:
    flags = [Flag(*flag) for flag in declared if flag[0] not in NOT_FOR_PYTHON]
    flags.sort(key=lambda flag: not flag.is_positional)
    parameters = [flag.parameter() for flag in flags] + ["progress: Progress | None = None"]
    parameters.insert(sum(flag.is_positional for flag in flags), "*")
    manual = "\n".join([f"{summary}.\n\nAs in: {example}\n", *(flag.described() for flag in flags)])
    names = {flag.name for flag in flags}
    return "\n".join(
        [
            f"def {identifier(name)}(",
            *(f"    {parameter}," for parameter in parameters),
            ") -> Summary:",
            f'    r"""{manual}\n"""'.replace("\n", "\n    "),
            f"    return _flags.call(\n        {name!r},\n        progress,",
            *(f"        {flag.words(names)}," for flag in flags),
            "    )\n",
        ]
    )


def main() -> None:
    spec = importlib.util.spec_from_file_location("_core", sys.argv[1])
    assert spec is not None
    assert spec.loader is not None
    core = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(core)
    functions = [function(*verb) for verb in core.describe_verbs()]
    Path(sys.argv[2]).write_text("\n\n".join([HEAD, *functions]), encoding="utf-8")


if __name__ == "__main__":
    main()
