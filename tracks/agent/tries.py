"""Further tries at a case, in which an agent has its own notes from the try before and is told no verdict."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from dualexam.core import Action, Case, CaseAttempts, Conversation, Driver, GradedRun, Record, Text
from dualexam.core.actions import answer_in, tool_for
from dualexam.core.exam import ExamOptions
from dualexam.core.plugins import fill_template
from dualexam.core.record import Briefed, Noted
from dualexam.core.results import Figure, Table, categories_of
from dualexam.core.runs import EpisodeKey
from dualexam.runtime.driver import stored_turns
from dualexam.stats.indices import weighted_index

_PROMPTS = Path(__file__).with_name("prompts")
_MAX_NOTE_CHARS = 20_000


class AgentOptions(ExamOptions):
    """The agent exam's own keys in a config."""

    tries: int = Field(
        default=1, ge=1, le=20, description="The number of tries at each case. The agent keeps notes between them."
    )
    system_prompt: str | None = Field(
        default=None, min_length=1, description="Text that goes before each case's briefing, in the system prompt."
    )


class WriteNotes(Action):
    """Write the notes that you will have in your next try."""

    notes: str


def variant_of(number: int) -> str | None:
    """Return the variant under which a try is stored. The first is the case's original episode."""
    return None if number == 1 else f"try-{number}"


def next_try(attempts: CaseAttempts) -> Iterator[EpisodeKey]:
    """Yield the try that is due, if the one before it has a score.

    A case that was solved is tried again too, since stopping would tell the agent the verdict.
    """
    done = len(attempts.episodes)
    last = attempts.episodes.get(variant_of(done))
    if last and last.grade and last.grade.outcome == "scored" and done < AgentOptions.of(attempts.info.options).tries:
        yield EpisodeKey(run=last.key.run, case=last.key.case, repeat=last.key.repeat, variant=variant_of(done + 1))


def briefings_for(driver: Driver) -> dict[str, str]:
    """Return each seat's system prompt. In a further try, first ask the agent for any notes that are not stored."""
    kind, _, written_number = (driver.key.variant or "").partition("-")
    number = int(written_number) if kind == "try" else 1
    system_prompt = AgentOptions.of(driver.info.options).system_prompt if driver.info.options else None
    if number > 1:
        earlier = driver.attempts().record(variant_of(number - 1))
        written = {noted.seat for noted in driver.record.of(Noted)}
        for seat, briefing in _briefings(earlier, number - 1, system_prompt).items():
            if seat not in written:
                driver.record_notes(_ask_for_notes(driver, earlier, seat, briefing))
    return _briefings(driver.record, number, system_prompt)


def tries_table(run: GradedRun) -> Table:
    """Return the score at each try, beside that of as many independent repeats, on the cases that have every try."""
    tries, repeats = AgentOptions.of(run.info.options).tries, run.info.repeats
    numbers = range(1, tries + 1)
    cohort = [case for case in run.cases if all(all(run.scored(case, variant_of(each))) for each in numbers)]

    def scores(case: Case, number: int) -> list[float]:
        return [each.score or 0.0 for each in run.scored(case, variant_of(number)) if each]

    def figure(values: dict[str, list[float]]) -> Figure:
        if not cohort:
            return Figure(value=None)
        index = weighted_index(categories_of(run.info, cohort, lambda case: values[case.id]), "case_weighted")
        low, high = index.interval or (None, None)
        return Figure(value=index.value, low=low, high=high, count=len(cohort))

    rows = tuple(
        (
            str(number),
            figure({case.id: scores(case, number) for case in cohort}),
            figure({case.id: [scores(case, 1)[number - 1]] for case in cohort}) if number <= repeats else "-",
        )
        for number in numbers
    )
    note = "Case-weighted scores of the cases that have every try. The indices above are those of the first try."
    note += "" if repeats >= tries else f" To fill the last column, give --repeats {tries}."
    return Table(title="Score by try", columns=("try", "with notes", "independent repeat"), rows=rows, note=note)


def _briefings(record: Record, number: int, system_prompt: str | None) -> dict[str, str]:
    briefings = dict(record.of(Briefed)[0].briefings)
    for noted in record.of(Noted):
        values = {"briefing": briefings[noted.seat], "number": number, "notes": noted.notes or "(none)"}
        briefings[noted.seat] = fill_template(_PROMPTS / "with-notes.txt", **values)
    return {
        seat: f"{system_prompt.strip()}\n\n{text}".strip() if system_prompt else text
        for seat, text in briefings.items()
    }


def _ask_for_notes(driver: Driver, earlier: Record, seat: str, briefing: str) -> Noted:
    """Show the agent its earlier try as it saw it, and nothing more, and return the notes that it writes."""
    turns = tuple(turn for turn in stored_turns(earlier, seat).values() if turn.reply.ending is None)
    reply = driver.ask_agent(
        Conversation(
            id=f"{driver.key.id}/{seat}/notes",
            briefing=briefing,
            tools=(tool_for(WriteNotes),),
            turns=turns,
            observation=(Text(text=fill_template(_PROMPTS / "write-notes.txt")),),
        )
    )
    written = answer_in(reply, WriteNotes)
    return Noted(step=0, seat=seat, notes=(written.notes if written else reply.text)[:_MAX_NOTE_CHARS], reply=reply)
