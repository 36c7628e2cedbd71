"""Describes a bundle as an RO-Crate 1.1 of the Process Run Crate profile."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from . import layout

_CRATE, _PROFILE = "https://w3id.org/ro/crate/1.1", "https://w3id.org/ro/wfrun/process/0.5"
_TERMS = {"sha256": "https://w3id.org/ro/terms/workflow-run#sha256"}
Entity = dict[str, Any]


def crate_metadata(
    index: layout.Index, runs: Sequence[layout.RunFile], hashes: Mapping[str, str], licence: str | None
) -> Entity:
    def file(name: str, title: str) -> Entity:
        kind = {"html": "text/html", "json": "application/json", "txt": "text/plain"}[name.rpartition(".")[2]]
        hashed = {"sha256": hashes[name]} if name in hashes else {}
        return {"@id": name, "@type": "File", "name": title, "encodingFormat": kind} | hashed

    def folders(name: str, title: str) -> list[Entity]:
        return [{"@id": name, "@type": "Dataset", "name": title}] * any(each.startswith(name) for each in hashes)

    parts = [
        file(layout.PAGE, "The report, to read"),
        file(layout.REPORT, "The report, as JSON"),
        file(layout.INDEX, "The runs in this bundle, and those of the same configurations that it leaves out"),
        file(layout.MANIFEST, "The SHA-256 of every other file"),
        *folders("blobs/", "Frames, clips and files, each named by its SHA-256"),
    ]
    actions = []
    for each in runs:
        run = each.run
        used = file(layout.run_path(run.id), f"The configuration, rubric, versions and cost of run {run.id}")
        made = [
            file(layout.ledger_path(run.id), f"Each case of run {run.id}: its frozen spec, attempts and verdicts"),
            *folders(f"runs/{run.id}/traces/", f"The events and readings of each attempt of run {run.id}"),
        ]
        parts += [used, *made]
        actions.append(_action(each, used, made))
    versions = sorted({_tool(each) for each in runs})
    tools = [
        {"@id": f"#dualexam-{version}", "@type": "SoftwareApplication", "name": "dualexam", "softwareVersion": version}
        for version in versions
    ]
    is_link = (licence or "").startswith(("https://", "http://"))
    terms = {"@id": licence if is_link else "#licence", "@type": "CreativeWork", "name": licence or "None is stated"}
    profile = {"@id": _PROFILE, "@type": "CreativeWork", "name": "Process Run Crate", "version": "0.5"}
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": f"dualexam audit of {', '.join(each.run.info.name for each in runs)}",
        "description": "Scores with the evidence that they rest on. `dualexam audit verify` checks one by the other.",
        "datePublished": _time(index.created),
        "license": _link(terms),
        "conformsTo": _link(profile),
        "hasPart": list(map(_link, parts)),
        "mentions": list(map(_link, actions)),
    }
    descriptor = {"@id": layout.CRATE, "@type": "CreativeWork", "about": _link(root), "conformsTo": {"@id": _CRATE}}
    graph = [descriptor, root, profile, terms, *tools, *actions, *parts]
    return {"@context": [f"{_CRATE}/context", _TERMS], "@graph": graph}


def _action(of: layout.RunFile, used: Entity, made: Sequence[Entity]) -> Entity:
    run, is_finished = of.run, of.run.status == "finished"
    return {
        "@id": f"#run-{run.id}",
        "@type": "CreateAction",
        "name": run.info.name,
        "description": f"A run of the {run.info.track} track, graded on {run.info.group}. Origin {of.origin}.",
        "startTime": _time(run.created),
        "actionStatus": f"http://schema.org/{'Completed' if is_finished else 'Failed'}ActionStatus",
        "instrument": {"@id": f"#dualexam-{_tool(of)}"},
        "object": _link(used),
        "result": list(map(_link, made)),
    } | ({} if is_finished else {"error": run.reason or run.status})


def _tool(of: layout.RunFile) -> str:
    return of.launches[-1].versions["dualexam"]


def _link(entity: Entity) -> Entity:
    return {"@id": entity["@id"]}


def _time(stored: str) -> str:
    return datetime.fromisoformat(stored).isoformat(timespec="seconds")
