"""What is wrong in each generated frame and clip: the facts that differ from the truth, and what else was found."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..core import Count, Glyphs, Spec, View, Zones
from ..core.grade import WHOLE_FRAME, CheckResult, Failure, FailureType, Finding, FrameReading, Outline
from ..core.probes import DEFORMED, ELSEWHERE, INTACT, MISSING, SEVERAL, Polygon, corners
from ..core.record import Generated
from ..core.spec import Check, tokenize
from ..loading.conditions import UNREADABLE
from .trace import Trace, value_at

LOST = "the scene is lost"
SCENE = "scene"
"""The id of the check that the whole frame and the whole clip get, where no check of the spec covers them."""
_STATES = {ELSEWHERE: "in no zone", MISSING: "gone", SEVERAL: "shown more than once", DEFORMED: "out of shape"}


@dataclass(frozen=True)
class SceneFaults:
    """What counts against one step, besides its wrong facts."""

    step: int
    is_lost: bool = False
    findings: tuple[Finding, ...] = ()

    @property
    def is_void(self) -> bool:
        """Whether the step earns nothing, because its scene is lost or its clip breaks continuity."""
        return self.is_lost or any(each.type == "continuity" for each in self.findings)

    @property
    def wrong_facts(self) -> int:
        """The number of lost identities and of tiles that a change touches.

        Tiles count so that merging faults gains nothing.
        """
        tiles = {tile for each in self.findings for tile in each.tiles}
        return len(tiles) + sum(not each.tiles and each.type != "continuity" for each in self.findings)

    @property
    def at_end(self) -> "SceneFaults":
        """These faults without those that passed through the clip and are gone from its last frame."""
        lasting = (each for each in self.findings if each.frame is None or each.type == "continuity")
        return SceneFaults(self.step, self.is_lost, tuple(lasting))

    def fault(self, check: str = SCENE) -> CheckResult | None:
        """Return the first thing that is wrong, as a check's result."""
        if self.is_lost:
            return CheckResult(check=check, step=self.step, verdict="fail", note=LOST, type="lost scene")
        if not self.findings:
            return None
        first = min(self.findings, key=lambda each: each.type != "continuity")
        return CheckResult(check=check, step=self.step, verdict="fail", note=first.note, type=first.type)


def wrong_facts_at(trace: Trace, step: int) -> dict[str, tuple[Any, Any]]:
    """Return the true and the seen value of each fact in view that a frame shows wrongly, or does not show."""
    facts, state = trace.readings.frames[step].facts, trace.record.steps[step].state
    pairs = {path: (value_at(state, path), facts.get(path, UNREADABLE)) for path in trace.in_view(step)}
    return {path: (true, seen) for path, (true, seen) in pairs.items() if true != seen}


def scene_at(trace: Trace, step: int) -> SceneFaults:
    """Return what the readers found at a step, except what only repeats a wrong fact or a written check."""
    if step not in trace.readings.frames:
        return SceneFaults(step)
    if trace.readings.frames[step].lost:
        return SceneFaults(step, is_lost=True)
    if trace.spec.reads_photo:
        return SceneFaults(
            step, findings=tuple(each for each in _findings_at(trace, step) if not _is_checked(each, trace.spec))
        )
    counted, wrong = [], set(wrong_facts_at(trace, step))
    for finding in _findings_at(trace, step):
        # A wrong fact excuses one finding and no more, so that a further one can never raise the score.
        if same := sorted(wrong.intersection(finding.paths)):
            wrong.remove(same[0])
        else:
            counted.append(finding)
    return SceneFaults(step, findings=tuple(counted))


def scene_check(trace: Trace, steps: Iterable[int]) -> list[CheckResult]:
    """Return the check on the whole frames and clips of these steps, or nothing if no probes read them."""
    faults = (scene_at(trace, step).fault() for step in steps)
    passed = CheckResult(check=SCENE, step=trace.last, verdict="pass")
    return (
        [next(filter(None, faults), passed)]
        if any(each.view for each in trace.record.steps) and trace.readings.frames
        else []
    )


def scene_failures(trace: Trace, scene: SceneFaults) -> Iterator[Failure]:
    """Yield the faults of a step's scene as failures, with their regions."""
    if scene.is_lost:
        yield Failure(type="lost scene", step=scene.step, note=LOST, regions=(WHOLE_FRAME,))
    yield from (_of_finding(trace, scene.step, finding) for finding in scene.findings)


def check_failures(trace: Trace, check: Check, step: int) -> list[Failure]:
    """Return why a written check failed at a step: what was found of the facts that it reads, or else the check."""
    if found := [each for each in _findings_at(trace, step) if each.type != "continuity" and _reads(check, each.paths)]:
        return [_of_finding(trace, step, each) for each in found]
    view, reading = trace.record.steps[step].view, trace.readings.frames.get(step)
    if check in trace.spec.goals:
        failure = Failure(type="missed change", step=step, note=f"the goal {check.id} is not met")
    else:
        failure = Failure(type="rule", step=step, note=f"the constraint {check.id} is broken")
    if view is None or reading is None:
        return [failure]
    if view.objects:
        return [_about_objects(failure, trace, check, view)]
    read = [path for path in trace.in_view(step) if _reads(check, [path])]
    wrong = {path: values for path, values in wrong_facts_at(trace, step).items() if path in read}
    places = [place for path in wrong or read for place in view.places(path, *wrong.get(path, ()))]
    return [_with_regions(failure, _to_outlines(places, view), reading)]


def fact_failures(trace: Trace, asked: dict[int, Collection[str]]) -> Iterator[Failure]:
    """Yield every wrong fact of every step. `asked` has the facts that each step changes."""
    types: dict[str, tuple[Any, FailureType]] = {}
    for step in range(1, trace.last + 1):
        reading, view = trace.readings.frames[step], trace.record.steps[step].view
        for path, (true, seen) in {} if reading.lost else wrong_facts_at(trace, step).items():
            assert view is not None
            if path in asked.get(step, ()):
                # It is late if the next frame shows it, or if a video that runs late is over before it comes.
                later = trace.readings.frames.get(step + 1)
                is_late = later.facts.get(path, UNREADABLE) == true if later else lag_of(trace) > 0
                types[path] = seen, "late" if is_late else _type_of(view, path, true, seen, is_asked=True)
            elif path not in types or types[path][0] != seen:  # A fault that lasts keeps its type.
                types[path] = seen, _type_of(view, path, true, seen, is_asked=False)
            shown = "cannot be read" if seen is UNREADABLE else f"shows {_in_words(seen)}"
            failure = Failure(
                type=types[path][1], step=step, note=f"{path} {shown}, expected {_in_words(true)}", fact=path
            )
            yield _with_regions(failure, _to_outlines(view.places(path, true, seen), view) or [WHOLE_FRAME], reading)


def all_failures(trace: Trace, asked: dict[int, Collection[str]] | None = None) -> tuple[Failure, ...]:
    """Return what the readers found in each step. With `asked`, as for `fact_failures`, add the wrong facts too."""
    scenes = (scene_at(trace, step) for step in range(1, trace.last + 1))
    found = [*fact_failures(trace, asked)] if asked is not None and trace.readings.frames else []
    found += [failure for scene in scenes for failure in scene_failures(trace, scene)]
    return tuple(sorted(found, key=lambda each: each.step))


def lag_of(trace: Trace) -> float:
    """Return the seconds by which a video of several steps was found to run late. It is negative if it ran early."""
    return max((each.lag for each in trace.record.of(Generated)), key=abs, default=0.0)


def _about_objects(failure: Failure, trace: Trace, check: Check, view: View) -> Failure:
    """Say where the objects that a check reads were, and outline them, in the frame in which it failed."""
    assert view.objects is not None
    reading, moment = trace.readings.frames[failure.step], trace.breaking_moment(check, failure.step)
    shown, notes, regions = moment or reading, [], list[Outline]()
    for name in (name for name in view.objects.boxes if _reads(check, [f"objects.{name}"])):
        state = shown.facts[f"objects.{name}"]
        notes.append(f"the {name} is {_STATES.get(str(state), f'in the zone {state}')}")
        regions += shown.outlines.get(name, ())
    named = (zone for name, zone in view.objects.zones.items() if any(name in each for each in check.conditions))
    if failure.type == "missed change":
        regions += _to_outlines([corners(zone) for zone in named if isinstance(zone, tuple)], view)
    failure = failure.model_copy(update={"note": ", and ".join(notes) or failure.note})
    if moment is None:
        return _with_regions(failure, regions, reading)
    warp = trace.readings.clips[failure.step].warps.get(moment.frame, ())
    return _with_regions(failure.model_copy(update={"frame": moment.frame}), regions, FrameReading(warp=warp))


def _findings_at(trace: Trace, step: int) -> list[Finding]:
    """Return the findings of a step's last frame, and those of its clip that do not repeat them."""
    reading, clip = trace.readings.frames.get(step), trace.readings.clips.get(step)
    at_end = reading.findings if reading else ()
    tiles = {tile for each in at_end for tile in each.tiles}
    return [*at_end, *(each for each in (clip.findings if clip else ()) if not each.tiles or set(each.tiles) - tiles)]


def _is_checked(finding: Finding, spec: Spec) -> bool:
    """Return whether the spec of a photo covers a finding. If so, it counts as that check, or the spec asks for it."""
    checks = [check for check in spec.checks if spec.evidence_for(check) == "probes" and _reads(check, finding.paths)]
    if finding.type == "continuity":
        asked = (each for check in checks if check in spec.goals for each in check.conditions)
        return any(
            f"== {quote}{state}{quote}" in each for each in asked for state in (MISSING, SEVERAL) for quote in "'\""
        )
    # A goal on an object's place does not fail for what the object does on its way, but a constraint does.
    return bool(checks) if INTACT in finding.paths or finding.frame is None else False


def _reads(check: Check, paths: Iterable[str]) -> bool:
    """Return whether a check's conditions may read one of these facts, by name or by looping over its group."""
    for source in check.conditions:
        tokens = [token.strip("'\"") for token in tokenize(source)]
        for path in paths:
            group, _, rest = path.partition(".")
            after = [tokens[at + 2 : at + 4] for at, token in enumerate(tokens) if token == group]
            if any(not rest or len(two) < 2 or two[0] == rest.partition(".")[0] or two[1] == "(" for two in after):
                return True
    return False


def _type_of(view: View, path: str, true: Any, seen: Any, *, is_asked: bool) -> FailureType:
    """Classify a wrong fact. `is_asked` says whether the step was meant to change it."""
    probe = next((each for each in view.probes if path in each.paths), None)
    if isinstance(probe, Zones) and " and " in str(seen):
        return "added object"
    if is_asked:
        return "missed change"
    if isinstance(probe, Zones) and probe.absent in (true, seen) and probe.absent not in ("off", "down"):
        return "missing object" if seen == probe.absent else "added object"
    if isinstance(probe, Count) and seen is not UNREADABLE:
        return "added object" if seen > true else "missing object"
    if isinstance(probe, Glyphs | Zones | Count) and seen is UNREADABLE:
        return "identity"
    return "unrequested change" if probe else "lost scene"


def _of_finding(trace: Trace, step: int, finding: Finding) -> Failure:
    failure = Failure(type=finding.type, step=step, note=finding.note, frame=finding.frame)
    if finding.frame is None:
        return _with_regions(failure, finding.regions, trace.readings.frames[step])
    return _with_regions(
        failure, finding.regions, FrameReading(warp=trace.readings.clips[step].warps.get(finding.frame, ()))
    )


def _with_regions(failure: Failure, regions: Collection[Outline], reading: FrameReading | None) -> Failure:
    """Return the failure with these regions of the true frame, and with where they lie in the generated one."""
    locate = (reading or FrameReading()).locate
    in_frame = (each if each == WHOLE_FRAME else [locate(x, y) for x, y in each] for each in regions)
    rounded = tuple(tuple((round(x, 3), round(y, 3)) for x, y in each) for each in in_frame)
    return failure.model_copy(update={"regions": rounded, "true_regions": tuple(regions)})


def _to_outlines(places: Iterable[Polygon], view: View) -> list[Outline]:
    """Convert polygons from pixels to fractions of the frame."""
    width, height = view.scenery.width, view.scenery.height
    return [tuple((round(x / width, 3), round(y / height, 3)) for x, y in place) for place in dict.fromkeys(places)]


def _in_words(value: Any) -> str:
    return "nothing" if value == "" else str(value)
