"""The web app behind `dualexam view`. It shows a store, an audit bundle or a sample to label."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from starlette.applications import Starlette

from ..audit.bundle import Bundle, BundleFiles
from ..audit.sample import BLIND, ITEMS
from ..core import InputError, InvalidError
from ..core.runs import Archive
from ..store import Store
from .catalogue import Catalogue
from .labelling import labelling_app
from .pages import results_app


@contextmanager
def opened(path: Path | None, results: Path, url: str | None, most_gigabytes: float) -> Iterator[Starlette]:
    """Yield the app for what `path` holds, or for the store in `results` if there is no path.

    Raises `InputError` if it cannot be opened.
    """
    path = path and path.expanduser()
    for folder in (path, path / BLIND) if path else ():
        if (folder / ITEMS).is_file():
            yield labelling_app(folder)
            return
    with ExitStack() as stack:
        archive: Archive
        if path is None or (path / "dualexam.db").is_file():
            archive, source = stack.enter_context(Store(path or results, url, create=False)), ""
        else:
            archive = Bundle(stack.enter_context(closing(BundleFiles(path, most_gigabytes))))
            source = f"{path.resolve().name}: an audit bundle, shown as it is. To check it: dualexam audit verify"
        try:
            catalogue = Catalogue(archive)
        except InvalidError as error:
            raise InputError(str(error), code="bad_bundle", file=path) from None
        if isinstance(archive, Store):
            stack.enter_context(catalogue.refreshing())
        yield results_app(catalogue, source, Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dualexam-"))))
