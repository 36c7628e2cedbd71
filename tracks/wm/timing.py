"""Matches a video of several steps to its script, when it runs early or late.

The probes decide which frames show a step. Among those, the frame that is most at rest and most like the true one
ends the step. The last step always keeps its frame, so that no part of the clip is left ungraded.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from dualexam.core import Clip
from dualexam.core.exam import StepEnds
from dualexam.core.record import Shot, Stepped
from dualexam.media import video

from .footage import NOT_SHOWN, RIGHT, ClipTimeline, Numbers, Target

_SAMPLES_PER_STEP = 3
_ROUNDS = 3
"""The most rounds of looking closer for a missing step, and of trying for a better last frame."""
_SETTLED_TOLERANCE = 0.0005
"""A frame has settled if its unrest exceeds the least among its step's frames by at most this much."""
_LEAST_LAG_S = 0.5
"""A lag of fewer seconds counts as none. A clip on the script's pace has that when it goes on after the last step."""
_LENGTH_TOLERANCE_S = 0.8
"""The seconds by which a clip may be short, because a camera format may round a script's length down."""

Matched = dict[int, int]
"""The moment of each step that was found, by the step's number within the clip, from 1. They are in order."""


class EndsEarlyError(ValueError):
    """The video keeps the pace of the script, and is over before the script is."""


def match_steps(clip: Clip, nominal: StepEnds, script: Sequence[Stepped]) -> StepEnds:
    """Return the timing under which most steps are right, or else the `nominal` one.

    `script` holds the step before the clip, and then each step of the clip. Raises `EndsEarlyError` if the clip shows
    only the first steps, at the times that the script gives them.
    """
    targets = [Target.of(stepped, script) for stepped in script]
    before = _rate(clip, nominal, targets)
    if all(rating == RIGHT or not target.facts for rating, target in zip(before, targets[1:], strict=True)):
        return nominal
    elapsed = np.cumsum([0.0, *(stepped.cue.seconds for stepped in script[1:] if stepped.cue)])
    timeline = ClipTimeline(clip, nominal.indices[-1], targets)
    if len(timeline) < len(nominal.indices):
        return nominal
    matched = _search(timeline, targets, nominal.indices)
    if _missing(matched, targets):
        _check_length(timeline, targets, elapsed)
    if not matched or _is_out_of_order(timeline, matched):
        return nominal
    moments = _settle(timeline, targets, matched, elapsed)
    ends = tuple(int(timeline.frames[moment]) for moment in moments)
    if ends == nominal.indices or _goes_back_and_forth(
        timeline, targets, {step: moments[step - 1] for step in matched}
    ):
        return nominal
    found = StepEnds(ends, tuple(video.frames_at(clip, ends)))
    after = _rate(clip, found, targets)
    if _merit(after) <= _merit(before):
        return nominal
    lags = timeline.times[moments] - elapsed[1:]
    improved = sorted((float(lag) for lag, old, new in zip(lags, before, after, strict=True) if new > old), key=abs)
    lag = improved[len(improved) // 2]
    return found._replace(lag=round(lag, 2) if abs(lag) >= _LEAST_LAG_S else 0.0)


def _rate(clip: Clip, timing: StepEnds, targets: Sequence[Target]) -> list[int]:
    """Return how well each step is shown under a timing."""
    firsts = [0, *(end + 1 for end in timing.indices[:-1])]
    shots = (Shot(clip, min(first, end), end) for first, end in zip(firsts, timing.indices, strict=True))
    steps = zip(targets[1:], timing.frames, shots, strict=True)
    return [target.rate_shot(frame, shot) for target, frame, shot in steps]


def _merit(ratings: Sequence[int]) -> tuple[int, int]:
    """Count the steps that are right, and then those that are at least shown."""
    return sum(rating == RIGHT for rating in ratings), sum(rating != NOT_SHOWN for rating in ratings)


def _missing(matched: Matched, targets: Sequence[Target]) -> list[int]:
    """Return the steps that have facts to show, and were not found."""
    return [step for step in range(1, len(targets)) if step not in matched and targets[step].facts]


def _search(timeline: ClipTimeline, targets: Sequence[Target], nominal_ends: Sequence[int]) -> Matched:
    """Read evenly spread moments, and then look closer wherever a step is still missing."""
    last = len(timeline) - 1
    timeline.read(np.linspace(0, last, _SAMPLES_PER_STEP * len(nominal_ends) + 1).round().astype(int))
    for _ in range(_ROUNDS):
        matched = _in_order(timeline.ratings(guessing=True))
        spans = {_span_of(step, matched, timeline) for step in _missing(matched, targets)}
        closer = sorted({moment for span in spans for moment in timeline.midpoints_of_changes(*span)})
        # A clip that is wrong all over changes everywhere, and must not be read frame by frame.
        stride = len(closer) // (2 * len(nominal_ends)) + 1
        if not timeline.read(closer[::stride]):
            break
    for _ in range(_ROUNDS):
        if not timeline.read(_in_order(timeline.ratings(guessing=True)).values()):
            break
    return _in_order(timeline.ratings())


def _in_order(ratings: Numbers) -> Matched:
    """Give each step a later moment than the step before, so that most are right and then most are shown.

    The last step gets the last moment. Return only the steps that their moments show.
    """
    steps, count = len(ratings) - 1, ratings.shape[1]
    worth = (ratings != NOT_SHOWN) + (ratings == RIGHT) * (steps + 1.0)
    best = [worth[1]]
    for step in range(2, steps + 1):
        best.append(worth[step] + np.concatenate([[-np.inf], np.maximum.accumulate(best[-1])[:-1]]))
    moments = [count - 1]
    for totals in reversed(best[:-1]):
        moments.insert(0, int(totals[: moments[0]].argmax()))
    return {step: moment for step, moment in enumerate(moments, 1) if ratings[step, moment] != NOT_SHOWN}


def _span_of(step: int, matched: Matched, timeline: ClipTimeline) -> tuple[int, int]:
    """Return the moments of the steps that were found before and after this one, or else the ends of the clip."""
    first = max((moment for other, moment in matched.items() if other < step), default=0)
    last = min((moment for other, moment in matched.items() if other > step), default=len(timeline) - 1)
    return first, last


def _is_out_of_order(timeline: ClipTimeline, matched: Matched) -> bool:
    """Return whether a step that was not matched is shown after all, but on the wrong side of one that was."""
    shown = timeline.ratings() != NOT_SHOWN
    unexplained = ~shown[[0, *matched]].any(axis=0)
    for step in set(range(1, len(shown))) - set(matched):
        first, last = _span_of(step, matched, timeline)
        sightings = np.flatnonzero(shown[step] & unexplained)
        if ((sightings < first) | (sightings > last)).any():
            return True
    return False


def _goes_back_and_forth(timeline: ClipTimeline, targets: Sequence[Target], ends: Matched) -> bool:
    """Return whether the clip comes to rest at one matched step on its way between two others.

    A clip that visits the steps in a jumbled order also passes through each of them in the right order, if it visits
    them often enough. An action under way may resemble another step too, but only in the facts that it changes.
    """
    ends, shown = {0: 0} | ends, timeline.ratings() != NOT_SHOWN
    for (step, first), (following, last) in itertools.pairwise(ends.items()):
        kept = {
            path: value for path, value in targets[step].facts.items() if targets[following].facts.get(path) == value
        }
        for other, own_end in ends.items():
            facts = targets[other].facts
            if shown[other, first + 1 : last].any() and any(
                facts.get(path, value) != value for path, value in kept.items()
            ):
                calmest = first + 1 + int(timeline.unrest[other, first + 1 : last].argmin())
                timeline.read([calmest])
                is_settled = timeline.unrest[other, calmest] <= timeline.unrest[other, own_end] + _SETTLED_TOLERANCE
                if is_settled and timeline.ratings()[other, calmest] != NOT_SHOWN:
                    return True
    return False


def _check_length(timeline: ClipTimeline, targets: Sequence[Target], elapsed: Numbers) -> None:
    """Raise `EndsEarlyError` if the clip shows each step that it has time for at about its time, and no later step."""
    duration, seconds = float(timeline.times[-1]), np.diff(elapsed)
    if elapsed[-1] - duration < max(_LENGTH_TOLERANCE_S, seconds[-1] / 2):
        return
    reached = int(np.count_nonzero(elapsed[1:] - seconds / 4 <= duration))
    due = [step for step in range(1, reached + 1) if targets[step].facts]
    if all(targets[step].facts == targets[0].facts for step in due):
        return  # A frozen video would look the same.
    timeline.read(timeline.moment_at(elapsed[step]) for step in due)
    shown = timeline.ratings() != NOT_SHOWN
    for step in due:
        is_near = np.abs(timeline.times - elapsed[step]) <= seconds[step - 1] / 2
        if not (shown[step] & is_near).any():
            return
    is_ahead = shown[reached + 1 :].any(axis=0) & ~shown[: reached + 1].any(axis=0)
    is_under_way = shown[reached + 1] & (timeline.times >= elapsed[reached] - seconds[reached - 1] / 2)
    if (is_ahead & ~is_under_way).any():
        return
    raise EndsEarlyError(
        f"the video keeps the script's pace but ends early: it lasts {duration:.1f} s of {elapsed[-1]:g} s, "
        f"which covers {reached} of {len(seconds)} steps. Make a video of the whole script, or a clip for each step"
    )


def _settle(timeline: ClipTimeline, targets: Sequence[Target], matched: Matched, elapsed: Numbers) -> list[int]:
    """Return the last moment of every step, after the probes have confirmed that it shows the step."""
    for _ in range(_ROUNDS):
        ratings = timeline.ratings(guessing=True)
        if not timeline.read(moments := _place(timeline, ratings, targets, matched, elapsed)):
            return moments
    return _place(timeline, timeline.ratings(), targets, matched, elapsed)


def _place(
    timeline: ClipTimeline, ratings: Numbers, targets: Sequence[Target], matched: Matched, elapsed: Numbers
) -> list[int]:
    """Choose the last moment of every step.

    Where the next step visibly begins, a step ends at its last settled moment. Any other step has no visible end, so
    it ends as near as it can to its share of the time between those that have one.
    """
    steps, last = len(targets) - 1, len(timeline) - 1

    def choices(step: int, first: int, limit: int) -> Numbers:
        """Return the moments from `first` to `limit` that show a step as well as the one at which it was found."""
        moments = np.arange(first, limit + 1)
        return moments[ratings[step, moments] >= ratings[step, matched[step]]] if step in matched else moments

    def settled(step: int, moments: Numbers) -> Numbers:
        if step not in matched or targets[step].timed_facts:
            return moments
        unrest = timeline.unrest[step, moments]
        return np.asarray(moments[unrest <= unrest.min() + _SETTLED_TOLERANCE])

    latest, visible_ends = {steps: last}, {0: -1, steps: last}
    for step in range(steps - 1, 0, -1):
        moments = choices(step, matched.get(step, 0), latest[step + 1] - 1)
        if step in matched and step + 1 in matched and _has_visible_end(*targets[step : step + 2]):
            moments = settled(step, moments)
            if targets[step + 1].timed_facts:  # The same facts may be at rest again once the timed step is over.
                moments = np.split(moments, np.flatnonzero(np.diff(moments) > 1) + 1)[0]
            visible_ends[step] = int(moments[-1])
        latest[step] = int(moments[-1])
    known = sorted(visible_ends)
    shares = np.interp(elapsed, elapsed[known], [visible_ends[step] for step in known])
    ends = [-1]
    for step in range(1, steps + 1):
        if step in visible_ends:
            ends.append(visible_ends[step])
        else:
            moments = settled(step, choices(step, ends[-1] + 1, latest[step]))
            wanted = shares[step]
            if targets[step].timed_facts:  # It runs in real time, so a longer share would reach into the next step.
                began = timeline.times[ends[-1]] if step > 1 else 0.0
                wanted = min(wanted, timeline.moment_at(began + elapsed[step] - elapsed[step - 1]))
            ends.append(int(moments[np.abs(moments - wanted).argmin()]))
    return ends[1:]


def _has_visible_end(target: Target, following: Target) -> bool:
    """Return whether a step comes to rest, and the next one then changes the picture."""
    return not target.timed_facts and (bool(following.timed_facts) or following.facts != target.facts)
