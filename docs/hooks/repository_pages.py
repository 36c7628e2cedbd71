"""Add the pages that live outside `docs/` to the site: the README, the environments, the examples and the baselines.

Every page links to others by their paths in the repository, so that it can also be read there. This hook rewrites those
links to their paths in the site. A link to a file that is not in the site is left alone, and MkDocs reports it.
"""

import os
import posixpath
import re
from functools import cache
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
ENVIRONMENT_PAGES = "reference/environments/all"
ENVIRONMENT_SECTION = "From A to Z"
SAME_PATH = (
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "results/*.md",
    *(f"examples/*/*.{end}" for end in ("md", "png", "py", "yaml")),
)
LINK = re.compile(r"(?<=\]\()(?!\w+:)([^)#\s]+)")


def on_config(config: MkDocsConfig) -> None:
    """List the environments in the navigation."""
    _outside_files.cache_clear()
    pages = [path for path in _outside_files().values() if path.startswith(ENVIRONMENT_PAGES)]
    _fill_section(config.nav, sorted(pages, key=lambda path: path.removesuffix(".md")))


def on_files(files: Files, config: MkDocsConfig) -> None:
    """Add the files from outside `docs/`."""
    for source, site_path in _outside_files().items():
        files.append(File.generated(config, site_path, abs_src_path=str(source)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Return a page with its links rewritten for the site."""
    folder = Path(page.file.abs_src_path).resolve().parent

    def rewrite(link: re.Match[str]) -> str:
        site_path = _site_path(Path(os.path.normpath(folder / link[0])))
        if site_path is None:
            return link[0]
        return posixpath.relpath(site_path, posixpath.dirname(page.file.src_uri) or ".")

    return LINK.sub(rewrite, markdown)


@cache
def _outside_files() -> dict[Path, str]:
    """Return the path in the site of each file from outside `docs/`."""
    found = {ROOT / "README.md": "index.md"}
    for pattern in SAME_PATH:
        found |= {path: path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)}
    for path in ROOT.glob("environments/**/README.md"):
        name = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        found[path] = f"{ENVIRONMENT_PAGES}/{name}.md"
    return found


def _site_path(source: Path) -> str | None:
    if source.is_relative_to(DOCS):
        return source.relative_to(DOCS).as_posix()
    return _outside_files().get(source)


def _fill_section(items: list, pages: list[str]) -> None:
    for item in items:
        for title, children in item.items() if isinstance(item, dict) else ():
            if title == ENVIRONMENT_SECTION:
                children[:] = pages
            elif isinstance(children, list):
                _fill_section(children, pages)
