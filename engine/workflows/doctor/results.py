"""What the doctor found."""

import json
import sys
from dataclasses import asdict, dataclass
from typing import Literal

from engine.locations import came_with_installer
from engine.phrases import counted

Status = Literal["ok", "note", "problem"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    """A note is of something that Voxlens can work without."""
    finding: str
    remedy: str = ""


@dataclass(frozen=True)
class Checkup:
    system: str
    areas: dict[str, list[Check]]

    @property
    def ok(self) -> bool:
        return not self._count("problem")

    @property
    def summary(self) -> str:
        if not self.ok:
            return f"{counted(self._count('problem'), 'problem')} to fix."
        notes = f", with {counted(count, 'note')}" if (count := self._count("note")) else ""
        return f"Voxlens works on this computer{notes}."

    def __str__(self) -> str:
        lines = [self.system]
        for area, checks in self.areas.items():
            lines += ["", area]
            for check in checks:
                mark = "PROBLEM" if check.status == "problem" else check.status
                lines.append(f"  {mark:<9}{check.name}: {check.finding}")
                if check.remedy:
                    lines.append(f"  {'':<9}To fix: {check.remedy}")
        return "\n".join([*lines, "", self.summary])

    def to_json(self) -> str:
        checks = [{"area": area} | asdict(each) for area, own in self.areas.items() for each in own]
        return json.dumps({"ok": self.ok, "system": self.system, "checks": checks}, indent=2)

    def _count(self, status: Status) -> int:
        return sum(check.status == status for own in self.areas.values() for check in own)


def on_this_system(*, linux: str, windows: str, macos: str) -> str:
    return {"win32": windows, "darwin": macos}.get(sys.platform, linux)


def reinstall(library: str) -> str:
    if came_with_installer():
        return "Install Voxlens again. Studies and settings stay."
    return f'Run: "{sys.executable}" -m pip install --force-reinstall {library}'
