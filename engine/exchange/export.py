"""Tiers on their way into a file. Each way of fitting them to a format says what it changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from engine import limits
from engine.annotations.tiers import Segment, Tier, TierKind
from engine.errors import VoxlensError
from engine.exchange import excess, overlaps
from engine.exchange.wording import quoted, seconds
from engine.phrases import counted, listed


@dataclass
class Export:
    path: Path
    format_name: str
    tiers: list[Tier]
    duration: int | None
    media: Path | None
    notes: list[str] = field(default_factory=list)

    def refusal(self, message: str) -> VoxlensError:
        return VoxlensError(f"Cannot write {self.path}: {message}")

    def check_limits(self) -> None:
        if message := excess.in_tiers(self.tiers):
            raise self.refusal(message)

    def note(self, lack: str) -> None:
        self.notes.append(f"{self.format_name} {lack}.")

    def note_segments(self, lack: str, affected: Callable[[Segment], object]) -> None:
        """Say what the format lacks, and where that matters, if it does anywhere."""
        places = []
        for tier in self.tiers:
            if found := list(filter(affected, tier.segments)):
                places.append(
                    f"{counted(len(found), 'segment')} in {quoted(tier.name)} "
                    f"({'at' if len(found) == 1 else 'from'} {seconds(found[0].start)} s)"
                )
        if places:
            self.note(f"{lack}: {listed(places)}")

    def change(
        self,
        lack: str,
        affected: Callable[[Segment], object],
        changed: Callable[[Segment], Segment | None],
    ) -> None:
        """Replace the affected segments, or drop those for which `changed` gives None."""
        self.note_segments(lack, affected)
        for place, tier in enumerate(self.tiers):
            if any(map(affected, tier.segments)):
                kept = (changed(each) if affected(each) else each for each in tier.segments)
                self.tiers[place] = replace(tier, segments=tuple(sorted(filter(None, kept))))

    def round_times(self, step: int, *, has_points: bool) -> None:
        """To the nearest `step`. An interval never shrinks to a point."""

        def nearest(time: int) -> int:
            return (time + step // 2) // step * step

        def rounded(segment: Segment) -> Segment:
            start = nearest(segment.start)
            least = step if segment.end > segment.start else 0
            return Segment(start, max(nearest(segment.end), start + least), segment.label)

        self.change(
            f"holds times to {seconds(step)} s, so these are rounded",
            lambda each: each.start % step or each.end % step,
            rounded,
        )
        if not has_points:
            self.change(
                f"has no points, so these become intervals of {seconds(step)} s",
                lambda each: each.start == each.end,
                lambda each: Segment(each.start, each.start + step, each.label),
            )
            self.tiers = [replace(tier, kind=TierKind.INTERVAL) for tier in self.tiers]

    def cut_at_zero(self) -> None:
        self.change(
            "has no negative times, so these are left out",
            lambda each: each.start < 0 and each.end <= 0,
            lambda each: None,
        )
        self.change(
            "has no negative times, so these are cut to start at 0",
            lambda each: each.start < 0,
            lambda each: replace(each, start=0),
        )

    def replace_characters(self, pattern: str, stand_in: str, described: str) -> None:
        """In labels and in the names of tiers."""
        unfit = re.compile(pattern)
        self.change(
            f"cannot hold {described}, so {stand_in!r} stands for them in these labels",
            lambda each: unfit.search(each.label),
            lambda each: replace(each, label=unfit.sub(stand_in, each.label)),
        )
        names = [unfit.sub(stand_in, tier.name) for tier in self.tiers]
        self._rename(f"cannot hold {described}", names)

    def name_tiers_apart(self) -> None:
        taken = {tier.name for tier in self.tiers}
        names: list[str] = []
        for tier in self.tiers:
            name = tier.name
            if not name or name in names:
                numbered = (f"{tier.name or 'tier'}_{number}" for number in count(2 if name else 1))
                name = next(each for each in numbered if each not in taken)
                taken.add(name)
            names.append(name)
        self._rename("needs a name of its own for each tier", names)

    def _rename(self, lack: str, names: list[str]) -> None:
        pairs = list(zip(self.tiers, names, strict=True))
        if changes := [
            f"{quoted(tier.name)} becomes {quoted(name)}"
            for tier, name in pairs
            if tier.name != name
        ]:
            self.note(f"{lack}, so {listed(changes)}")
            self.tiers = [replace(tier, name=name) for tier, name in pairs]

    def spread_overlaps(self) -> None:
        groups = [overlaps.spread(tier) for tier in self.tiers]
        self.tiers = [tier for group in groups for tier in group]
        if len(self.tiers) > limits.MOST_TIERS:
            raise self.refusal(
                f"The overlapping segments need over {limits.MOST_TIERS:,} tiers. Write CSV."
            )
        if further := [quoted(tier.name) for group in groups for tier in group[1:]]:
            self.note(f"has no overlaps within a tier, so some segments move to {listed(further)}")

    def keep_tiers(self, lack: str, kept: Callable[[Tier], object]) -> None:
        if lost := [quoted(tier.name) for tier in self.tiers if not kept(tier)]:
            self.note(f"{lack}, so these are left out: {listed(lost)}")
            self.tiers = list(filter(kept, self.tiers))

    def drop_empty_tiers(self) -> None:
        self.keep_tiers("has no empty tiers", lambda tier: tier.segments)
