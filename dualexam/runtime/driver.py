"""The loops that play an episode to its end, with actions from a model, from a play or from a script.

A play is a scripted policy, such as an environment's oracle.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..core import (
    PLAYER,
    Action,
    CallError,
    Case,
    CaseAttempts,
    Conversation,
    Environment,
    Generator,
    Record,
    Reply,
    Turn,
)
from ..core.actions import ActionError, Choice, parse_arguments
from ..core.base import seed_from
from ..core.exam import Play, exam_named
from ..core.models import ControlSettings
from ..core.record import Briefed, Noted, Observed, Replied, Revised
from ..core.runs import EpisodeKey, RunInfo
from ..providers.generators.session import GenerationSession
from .episode import Episode
from .script import script_of


@dataclass
class EpisodeDriver:
    """The `Driver` that a run hands to its exam: one episode, with the run's agent."""

    episode: Episode
    info: RunInfo
    key: EpisodeKey
    record: Record
    has_agent: bool
    ask: Callable[[Conversation, Callable[[CallError], None]], Reply]
    """A function that sends a conversation to the agent, and reports each failed try."""
    read_attempts: Callable[[], CaseAttempts]

    def attempts(self) -> CaseAttempts:
        return self.read_attempts()

    def run_agent(self, briefings: Mapping[str, str] | None = None) -> None:
        """Hold one conversation for each seat. A reply that is already stored is never asked for again."""
        episode, briefed = self.episode, self.record.of(Briefed)[0]
        turns = {seat: stored_turns(self.record, seat) for seat in briefed.briefings}
        plain = episode.environment.plain_reply
        while due := episode.due:
            step, choices = episode.step + 1, {}
            for seat in due:
                if step not in turns[seat]:
                    conversation = Conversation(
                        id=f"{self.key.id}/{seat}",
                        briefing=(briefings or briefed.briefings)[seat],
                        tools=briefed.tools,
                        turns=tuple(turns[seat].values()),
                        observation=episode.observe(seat),
                        plain=plain is not None,
                        case=self.key.case,
                        repeat=self.key.repeat,
                    )
                    reply = self.ask_agent(conversation)
                    episode.record_reply(seat, reply)
                    turns[seat][step] = Turn(observation=conversation.observation, reply=reply)
                reply = turns[seat][step].reply
                if reply.ending:
                    episode.end(reply.ending)
                    return
                choices[seat] = choice_in(reply, plain)
            episode.act(choices)

    def run_play(self, play: Play) -> None:
        run_play(self.episode, play)

    def run_script(self) -> None:
        run_script(self.episode)

    def ask_agent(self, conversation: Conversation) -> Reply:
        with self.episode.clock.stopped():
            return self.ask(conversation, self.episode.record_failure)

    def record_failure(self, error: CallError) -> None:
        self.episode.record_failure(error)

    def record_revision(self, revised: Revised) -> None:
        self.episode.record_revision(revised)

    def record_notes(self, noted: Noted) -> None:
        self.episode.record_notes(noted)


def run_play(episode: Episode, play: Play, after_step: Callable[[Episode], None] | None = None) -> None:
    """Take the actions that a play yields until the episode ends. A seat whose play has run out finishes."""
    plays = {seat: play(episode.case, episode.environment, seat) for seat in episode.environment.seats}
    while due := episode.due:
        if episode.has_generator:  # Each frame is drawn before the next action, as it is for an agent that looks.
            episode.observe(PLAYER)
        episode.act({seat: next(plays[seat], None) or {"name": "finish"} for seat in due})
        if after_step:
            after_step(episode)


def run_script(episode: Episode) -> None:
    """Take the remaining steps of the case's script, with any prompts that a reviser wrote."""
    revised = {event.step: event.prompt for event in episode.record.of(Revised)}
    for cue in script_of(episode.case, episode.prompt_style)[episode.step :]:
        episode.act({PLAYER: cue.action}, cue.model_copy(update={"prompt": revised.get(cue.step, cue.prompt)}))
    episode.end("finished")


def play_in_memory(
    case: Case,
    play: Play | None = None,
    generator: Generator | None = None,
    *,
    seed: int | None = None,
    at_each_step: Callable[[Episode], None] | None = None,
) -> Record:
    """Play a case with nothing stored, and return its record.

    The actions come from `play`, or without one from the case's script. The generator's `seed` is the case's by
    default. `at_each_step` is called at the start, and after each step of a play.
    """
    session = GenerationSession(generator, case.seed if seed is None else seed) if generator else None
    with Episode(case, session=session) as episode:
        episode.begin()
        if at_each_step:
            at_each_step(episode)
        if play is None:
            run_script(episode)
        else:
            run_play(episode, play, at_each_step)
    return episode.record


def oracle_steps(case: Case) -> int:
    """Play a case's oracle, and return the number of steps that it takes. Finishing is a step."""
    generator = control_generator(case, "reference") if case.spec.is_generated else None
    return play_in_memory(case, named_play(), generator).steps[-1].step


def control_generator(case: Case, name: str, model: Literal["", "video"] = "") -> Generator:
    """Build one of the control generators of a case's exam. With the model `video`, it draws clips."""
    return exam_named(case.spec.exam).control_generator(ControlSettings(provider=name, model=model), {case.id: case})


def named_play(name: str | None = None) -> Play:
    """Return one of the environment's `play_` methods as a play. By default it is the spec's oracle."""

    def play(case: Case, environment: Environment, seat: str) -> Iterator[Action]:
        yield from getattr(environment, environment.offers("play")[name or case.spec.oracle])(seat)

    return play


def random_play(seed: int) -> Play:
    """Return a play that takes random actions, among those that the spec allows."""

    def play(case: Case, environment: Environment, seat: str) -> Iterator[Action]:
        rng, allowed = np.random.default_rng(seed_from(seed, seat)), case.actions
        while True:
            drawn = (environment.random_action(seat, rng) for _ in range(1000))
            if (action := next((action for action in drawn if action.name in allowed), None)) is None:
                return
            yield action

    return play


def fixed_play(choices: Iterable[Choice] = ()) -> Play:
    """Return a play for one seat that takes these actions in order. If there are none, it finishes at once."""
    return lambda case, environment, seat: iter(choices)


CONTROL_AGENTS: dict[str, Callable[[int], Play]] = {
    "oracle": lambda seed: named_play(),
    "noop": lambda seed: fixed_play(),
    "random": random_play,
}
"""The plays that every environment has, by name. Each is built from a seed."""


def choice_in(reply: Reply, plain: type[Action] | None = None) -> Choice:
    """Return the one action in a reply, or an `ActionError` that tells the agent what was wrong with the reply.

    With `plain`, a reply that calls no tool stands for that action, with its text after any reasoning as the argument.
    """
    if plain and not reply.calls:
        text = unicodedata.normalize("NFC", reply.text.rpartition("</think>")[2].strip())
        return {"name": plain.name, next(iter(plain.model_fields)): text}
    if len(reply.calls) != 1:
        problem = (
            f"your reply had {len(reply.calls)} actions, so none was taken" if reply.calls else "your reply had none"
        )
        return ActionError(f"{problem}. Take exactly one action in each turn, in the form that was described.")
    call = reply.calls[0]
    arguments = parse_arguments(call.arguments)
    if arguments is None:
        return ActionError(f"the arguments of {call.name} are not a JSON object.")
    return {**arguments, "name": call.name}


def stored_turns(record: Record, seat: str) -> dict[int, Turn]:
    """Return the turns of a seat that the record already holds, by step."""
    observed = {event.step: event.observation for event in record.of(Observed) if event.seat == seat}
    replied = (event for event in record.of(Replied) if event.seat == seat)
    return {event.step: Turn(observation=observed[event.step], reply=event.reply) for event in replied}
