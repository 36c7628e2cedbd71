"""The loops that drive an episode: a model's, a play's and a script's."""

from collections.abc import Callable, Iterator
from functools import partial

from ..core import PLAYER, Action, Agent, CallError, Conversation, Record, Reply, Turn
from ..core.actions import ActionError, parse_arguments
from ..core.errors import returned
from ..core.record import Briefed, Observed, Replied
from ..models.agents.context import ROOMY, likely_usage, with_upright_images
from ..models.failures import FirstPromptTooLongError
from ..models.gate import Gate
from .episode import Episode
from .script import script_of
from .world import Choice

Play = Callable[[Episode, str], Iterator[Action]]
"""Yields a seat's actions. It may look at the environment, which no model can."""


def drive_agent(episode: Episode, agent: Agent, gate: Gate, name: str) -> None:
    """Each seat is a conversation of its own, named after `name`."""
    turns: dict[str, dict[int, Turn]] = {}
    while due := episode.due:
        choices = {}
        for seat in due:
            if seat not in turns:
                turns[seat] = _stored_turns(episode.record, seat)
            reply = _reply(episode, seat, turns[seat], agent, gate, name)
            if reply.ending:
                episode.end(reply.ending)
                return
            choices[seat] = choice_in(reply)
        episode.act(choices)


def drive_play(episode: Episode, play: Play) -> None:
    for _ in play_steps(episode, play):
        pass


def play_steps(episode: Episode, play: Play) -> Iterator[int]:
    """Pauses after each step. A seat whose play has run out finishes."""
    plays = {seat: play(episode, seat) for seat in episode.environment.seats}
    while due := episode.due:
        episode.act({seat: next(plays[seat], None) or {"name": "finish"} for seat in due})
        yield episode.step


def drive_script(episode: Episode) -> None:
    for cue in script_of(episode.case, episode.prompt_style)[episode.step :]:
        episode.act({PLAYER: cue.action}, cue)
    episode.end("finished")


def ask_through(gate: Gate, agent: Agent, conversation: Conversation, on_failure: Callable[[CallError], None]) -> Reply:
    """Return the reply of an agent, a judge or a reviser, with the gate's retries and under the run's budget."""
    sent = with_upright_images(conversation)

    def send() -> Reply:
        reply = returned(agent.reply(sent), Reply, "reply")
        if reply.ending == "context_overflow" and not conversation.turns:
            said = reply.raw.get("error") if isinstance(reply.raw, dict) else None
            error = FirstPromptTooLongError(
                f"the first prompt overflows the model's context{f' ({said})' if said else ''}"
            )
            error.usage = reply.usage
            raise error
        return reply

    return gate.call(send, on_failure, likely_usage(conversation, getattr(gate.settings, "context", ROOMY)))


def _stored_turns(record: Record, seat: str) -> dict[int, Turn]:
    observed = {event.step: event.observation for event in record.of(Observed) if event.seat == seat}
    replied = (event for event in record.of(Replied) if event.seat == seat)
    return {event.step: Turn(observation=observed[event.step], reply=event.reply) for event in replied}


def _reply(episode: Episode, seat: str, turns: dict[int, Turn], agent: Agent, gate: Gate, name: str) -> Reply:
    """Adds the seat's next turn. A reply that is already stored is never asked for again."""
    if (step := episode.step + 1) not in turns:
        briefed = episode.record.of(Briefed)[0]
        conversation = Conversation(
            id=f"{name}/{seat}",
            briefing=briefed.briefings[seat],
            tools=briefed.tools,
            turns=tuple(turns.values()),
            observation=episode.observe(seat),
        )
        reply = episode.wait_for(partial(ask_through, gate, agent, conversation))
        episode.hear(seat, reply)
        turns[step] = Turn(observation=conversation.observation, reply=reply)
    return turns[step].reply


def choice_in(reply: Reply) -> Choice:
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
