"""Puts gradings into the store in ./results that the installed grader would not make."""

import json
import sqlite3
from contextlib import closing

from dualexam.core import Grade
from dualexam.core.grade import CheckResult, Failure, StepGrade
from dualexam.core.record import shot_of
from dualexam.store import Store

OLDER = "1 (probes/3)"


def box(left, top, right, bottom):
    return (left, top), (right, top), (right, bottom), (left, bottom)


def add_failures(run, note="something covers the board"):
    """Grade the first episode, a video of five steps, with an added object and a jump in step 2, and scenery in 3.

    Return the index of the clip's frame in which the jump is said to be.
    """
    with Store() as store:
        episode, case = store.episodes(run)[0], store.cases(run)[0]
        index = shot_of(store.record(episode.key, case), 2).first + 1
        added = {"regions": [box(0.2, 0.3, 0.4, 0.5)], "true_regions": [box(0.25, 0.3, 0.45, 0.5)]}
        failures = [
            Failure(type="added object", step=2, note=note, **added),
            Failure(type="continuity", step=2, note="a flag jumps", regions=[box(0.6, 0.6, 0.8, 0.8)], frame=index),
            Failure(type="scenery", step=3, note="the border is redrawn", regions=[box(0, 0, 1, 0.1)]),
        ]
        steps = [
            StepGrade(
                step=step,
                requests_change=True,
                accuracy=accuracy,
                reward=reward,
                verdicts={"effect": "pass", "preservation": "pass" if reward == 1 else "fail"},
            )
            for step, (accuracy, reward) in enumerate([(1, 1), (0.25, 0), (0.5, 0.5), (1, 1), (1, 1)], 1)
        ]
        checks = [
            CheckResult(check="effect", step=5, verdict="pass"),
            CheckResult(check="preservation", step=2, verdict="fail", type="added object", note=note),
        ]
        metrics = {"effect": 0.7, "preservation": 1.0, "lost_frames": 0.0}
        fields = {"metrics": metrics, "checks": checks, "steps": steps, "failures": failures}
        grade = Grade(outcome="scored", ending="finished", score=70, success=False, **fields)
        store.add_grading(episode.key, episode.grader, grade)
    return index


def make_older(*runs):
    """Rewrite runs as the grader before references stored them. Their scores stay as they are."""
    with closing(sqlite3.connect("results/dualexam.db")) as database, database:
        for run in runs:
            of_run = "episode_id IN (SELECT id FROM episode WHERE run_id = ?)"
            database.execute(f"UPDATE event SET payload = json_remove(payload, '$.reference') WHERE {of_run}", [run])
            without_steps = "json_remove(payload, '$.steps', '$.failures')"
            database.execute(f"UPDATE grading SET grader = ?, payload = {without_steps} WHERE {of_run}", [OLDER, run])
            for row, payload in database.execute("SELECT id, payload FROM launch WHERE run_id = ?", [run]).fetchall():
                launch = json.loads(payload)
                launch["versions"]["grader"] = OLDER
                database.execute("UPDATE launch SET payload = ? WHERE id = ?", [json.dumps(launch), row])
