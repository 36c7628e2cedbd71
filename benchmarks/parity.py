"""dualexam's figures beside published ones: python benchmarks/parity.py [games] [FOLDER]

`games` plays Crafter, Pong and Breakout at random, and BabyAI with its bot. FOLDER holds o3-mini's published results
on reasoning-gym's hard sets, one JSON file for each set, which are replayed. They are in the repository
open-thought/reasoning-gym-eval. Runs are kept in results/parity.
"""

import json
import math
import sys
from pathlib import Path

import dualexam
from dualexam.core.record import Observed
from dualexam.environments.benchmarks.atari import AtariBenchmark
from dualexam.store import Store

RESULTS = Path("results/parity")


def row(what: str, published: object, here: str) -> None:
    print(f"| {what} | {published} | {here} |", flush=True)


def figure(run, name: str, column: int) -> str:
    (cell,) = (cells[column] for cells in run.tables[0].rows if cells[0] == name)
    return f"{cell.value:.2f} [{cell.low:.2f}, {cell.high:.2f}], over {cell.count} episodes"


def at_ten_hertz(game: str):
    """Play a game as the published random agent did, which held each action for six frames."""
    spec = next(each for each in AtariBenchmark().specs() if each["initial"]["game"] == game)
    spec |= {"benchmark": "atari", "initial": spec["initial"] | {"frames": 6}}
    (file := RESULTS / f"{game}.yaml").write_text(json.dumps(spec))
    return dualexam.run("agent", "random", spec=file, results=RESULTS).runs[0]


def games() -> None:
    def play(benchmark: str, agent: str, *cases: str):
        report = dualexam.run("agent", agent, benchmark=benchmark, case=cases, results=RESULTS)
        assert report.ok, report
        return report.runs[0]

    row("Crafter's score, random play", 1.6, figure(play("crafter", "random"), "score", 1))
    atari = play("atari", "random", "atari/pong", "atari/breakout")
    row("Pong, random play at the benchmark's 15 actions a second", "", figure(atari, "Pong", 1))
    row("Breakout, the same", "", figure(atari, "Breakout", 1))
    for game, published in (("Pong", -20.7), ("Breakout", 1.7)):
        row(f"{game}, random play at 10 actions a second", published, figure(at_ten_hertz(game), game, 1))
    row("BabyAI, the makers' bot", 100, figure(play("babyai", "oracle"), "all", 1))


def replay(published: dict) -> tuple[list[str], list[float | None]]:
    """Replay one set's answers, and return the questions that dualexam asked and the scores that it gave."""
    spec, file = f"reasoning-gym-hard/{published['name']}", RESULTS / f"{published['name']}.jsonl"
    answers = (each["best_full_model_response"] for each in published["results"])
    file.write_text("".join(f"{json.dumps({'case': n, 'answer': text})}\n" for n, text in enumerate(answers, 1)))
    (run,) = dualexam.run("agent", f"replay:{file}", benchmark="reasoning-gym-hard", case=spec, results=RESULTS).runs
    with Store(RESULTS) as store:
        cases = {case.id: case for case in store.cases(run.id)}
        episodes = sorted(store.episodes(run.id), key=lambda each: cases[each.key.case].index)
        shown = [store.record(each.key, cases[each.key.case]).of(Observed) for each in episodes]
    return [each[0].observation[0].text if each else "" for each in shown], [each.grade.score for each in episodes]


def reasoning_gym(folder: Path) -> None:
    same, changed = [], {}
    for path in sorted(folder.glob("*/*.json")):
        published = json.loads(path.read_text())
        name, theirs = published["name"], published["results"]
        questions, scores = replay(published)
        others = sum(ours != each["question"] for ours, each in zip(questions, theirs, strict=True))
        rescored = sum(
            score is None or not math.isclose(score, 100 * each["best_score"], abs_tol=1e-9)
            for score, each in zip(scores, theirs, strict=True)
        )
        mean = sum(score or 0 for score in scores) / len(scores)
        print(
            f"{name}: {others} other questions, {rescored} other scores, {scores.count(None)} invalid,",
            end=" ",
            file=sys.stderr,
        )
        print(f"{mean:.2f} against {100 * published['average_best_score']:.2f}", file=sys.stderr, flush=True)
        if not rescored and not others:
            same.append((100 * published["average_best_score"], mean))
        else:
            reason = "other questions" if others else "the same questions, and other scores"
            changed.setdefault(reason + (", yet every score the same" if not rescored else ""), []).append(name)
    theirs, ours = (f"{sum(column) / len(same):.4f}" for column in zip(*same, strict=True))
    row(f"reasoning-gym (hard), o3-mini's answers, on {len(same)} unchanged sets", theirs, ours)
    for reason, names in changed.items():
        print(f"\n{len(names)} sets have {reason}: {', '.join(names)}.")


if len(sys.argv) < 2:
    sys.exit(__doc__)
RESULTS.mkdir(parents=True, exist_ok=True)
print("| what | published | dualexam |\n|---|---|---|")
for argument in sys.argv[1:]:
    games() if argument == "games" else reasoning_gym(Path(argument))
