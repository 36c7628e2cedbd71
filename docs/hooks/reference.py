"""Generate the reference for commands, configs, specs and environments from the code.

A page asks for a generated part with a comment on a line of its own:

- `<!-- generate: NAME -->` is replaced by one of the `PARTS` below.
- `<!-- fields: module.Class -->` is replaced by a table of that pydantic model's keys. Other tables on the page link to
  the heading above it wherever a key takes that model.
"""

import re
from pkgutil import resolve_name

from command_tables import commands
from field_tables import Anchors, fields_of, table
from markdown.extensions.toc import slugify
from mkdocs.structure.pages import Page
from repository_pages import ENVIRONMENT_PAGES

from dualexam.core import Settings, Spec
from dualexam.core.exam import all_exams
from dualexam.core.plugins import registered
from dualexam.loading.config import Config, examples
from dualexam.providers.hosted import HostedSettings

GENERATE = re.compile(r"^<!-- generate: (\w+) -->$", re.MULTILINE)
FIELDS = re.compile(r"^<!-- fields: ([\w.]+) -->$", re.MULTILINE)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
REPLAY = {
    "exact": "Its episodes replay exactly on any machine.",
    "same_machine": "Its episodes replay only on the same machine.",
    "none": "Its episodes cannot be replayed.",
}


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Return a page with its generated parts filled in."""
    if page.file.src_uri.startswith(ENVIRONMENT_PAGES):
        return _with_version(markdown, page.file.name)
    anchors = {
        resolve_name(marker[1]): slugify(HEADING.findall(markdown, 0, marker.start())[-1], "-")
        for marker in FIELDS.finditer(markdown)
    }
    markdown = FIELDS.sub(lambda marker: table(fields_of(resolve_name(marker[1])), anchors), markdown)
    return GENERATE.sub(lambda marker: PARTS[marker[1]](anchors), markdown)


def _with_version(markdown: str, name: str) -> str:
    """Add an environment's version and its kind of replay, before the first section of its page."""
    environment = registered("environment")[name].load()
    sentences = f"A spec selects it with `environment: {name}`. This is version {environment.version}."
    if not environment.runs_named_code:
        sentences += f" {REPLAY[environment.replay]}"
    return markdown.replace("\n## ", f"\n{sentences}\n\n## ", 1)


def _config(anchors: Anchors) -> str:
    common = fields_of(Config)
    parts = [table(common, anchors)]
    for exam in all_exams():
        if own := fields_of(exam.options_type):
            parts += [f"The exam `{exam.name}` also takes these keys:", table(own, anchors)]
    return "\n\n".join(parts)


def _model(anchors: Anchors) -> str:
    common = fields_of(Settings)
    hosted = [field for field in fields_of(HostedSettings) if field.name not in Settings.model_fields]
    return f"{table(common, anchors)}\n\nHosted models also take these keys:\n\n{table(hosted, anchors)}"


def _providers(anchors: Anchors) -> str:
    common = fields_of(Settings)
    common += [field for field in fields_of(HostedSettings) if field.name not in Settings.model_fields]
    parts = []
    for role in ("agent", "generator"):
        for name, point in sorted(registered(role).items()):
            settings = getattr(point.load(), "Settings", Settings)
            parts += [f"### {role.capitalize()}: {name}", settings.__doc__.partition("\n")[0]]
            if variable := getattr(settings, "url_variable", None):
                parts[-1] += f" Without `base_url`, it takes its address from `{variable}` if that is set."
            parts.append(table([field for field in fields_of(settings) if field not in common], anchors))
    return "\n\n".join(parts)


def _examples(_: Anchors) -> str:
    rows = ["| Name | Command | What it is for |", "|---|---|---|"]
    for path, command in examples().values():
        purpose = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ").rstrip(":.")
        rows.append(f"| `{path.stem}` | `{command}` | {purpose}. |")
    return "\n".join(rows)


PARTS = {
    "commands": lambda _: commands(),
    "config": _config,
    "examples": _examples,
    "model": _model,
    "providers": _providers,
    "spec": lambda anchors: table(fields_of(Spec), anchors),
}
