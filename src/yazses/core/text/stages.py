"""Runs stages over a text, under the meaning guard, and keeps a record of what each did."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from yazses.core.text import meaning
from yazses.core.text.draft import Draft
from yazses.core.text.edits import Edit, apply

# One change can bring another to light ("the, um, the"). Speech settles in two or three rounds.
_MOST_ROUNDS = 8


class Guard(Enum):
    NONE = auto()  # the speaker asked for the change
    EXACT = auto()
    REPEATS = auto()  # a value that was said twice may come out once


class Stage(Struct, frozen=True):
    name: str
    find_edits: Callable[["Run"], list[Edit]]
    guard: Guard = Guard.NONE


class Step(Struct, frozen=True):
    """What one stage did."""

    stage: str
    text: str  # after the stage
    edits: tuple[Edit, ...]
    dropped: tuple[Edit, ...] = ()  # refused by the meaning guard


class Run:
    def __init__(self, text: str, language: str, guarded: bool = False) -> None:
        self.text, self.language, self._guarded = text, language, guarded
        self.steps: list[Step] = []

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.text, self.language)

    def perform(self, stage: Stage) -> bool:
        """Whether the stage changed the text. It is recorded on its first run, and whenever it does."""
        edits = [replace(edit, stage=stage.name) for edit in stage.find_edits(self)]
        dropped: list[Edit] = []
        if edits and self._guarded and stage.guard is not Guard.NONE:
            edits, dropped = meaning.screen(self.text, edits, self.language, stage.guard is Guard.REPEATS)
        if edits:
            self.text = apply(self.text, edits)
            self.__dict__.pop("draft", None)
        if edits or all(step.stage != stage.name for step in self.steps):
            self.steps.append(Step(stage.name, self.text, tuple(edits), tuple(dropped)))
        return bool(edits)

    def settle(self, stages: Sequence[Stage]) -> None:
        """Goes round the stages until none has anything left to change."""
        idle = 0
        for stage in list(stages) * _MOST_ROUNDS:
            idle = 0 if self.perform(stage) else idle + 1
            if idle == len(stages):
                return


def on_words(name: str, rule: Callable[[Draft], None], guard: Guard = Guard.NONE) -> Stage:
    """A stage from a rule that notes its changes on a draft."""

    def find_edits(run: Run) -> list[Edit]:
        rule(run.draft)
        return run.draft.take_edits()

    return Stage(name, find_edits, guard)
