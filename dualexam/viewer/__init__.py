"""The web app behind `dualexam view`. It shows a store, an audit bundle or a sample to label."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from starlette.applications import Starlette

from ..audit.bundle import Bundle, BundleFiles
from ..audit.sample import BLIND, ITEMS
from ..core import InputError, InvalidError
from ..store import Store
from .catalogue import Catalogue
from .labelling import labelling_app
from .pages import results_app


@contextmanager
def opened(path: Path | None, results: Path, url: str | None, most_gigabytes: float) -> Iterator[Starlette]:
    """Yield the app for what `path` holds, or for the store in `results` if there is no path.

    A store that does not exist yet is shown as empty, until its first run starts. Raises `InputError` if the
    store or the path cannot be opened.
    """
    path = path and path.expanduser()
    for folder in (path, path / BLIND) if path else ():
        if (folder / ITEMS).is_file():
            yield labelling_app(folder)
            return
    with ExitStack() as stack:
        if path is None or (path / "dualexam.db").is_file() or (path.is_dir() and not any(path.iterdir())):
            home = path or results
            catalogue, source = Catalogue(lambda: stack.enter_context(Store(home, url, create=False))), ""
            stack.enter_context(catalogue.refreshing())
        else:
            bundle = Bundle(stack.enter_context(closing(BundleFiles(path, most_gigabytes))))
            source = f"{path.resolve().name}: an audit bundle, shown as it is. To check it: dualexam audit verify"
            try:
                catalogue = Catalogue(lambda: bundle)
            except InvalidError as error:
                raise InputError(str(error), code="bad_bundle", file=path) from None
            if catalogue.problems and not catalogue.runs:
                raise InputError(next(iter(catalogue.problems.values())), code="bad_bundle", file=path)
        yield results_app(catalogue, source, Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dualexam-"))))
