"""`dualexam view`."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options as o
from .output import show_json


def view(
    path: Annotated[Path | None, Argument(metavar="[PATH]", help="An audit bundle, or a sample to label.")] = None,
    port: Annotated[int | None, Option(min=0, max=65535, metavar="N", help="By default, a free one from 8720.")] = None,
    browse: Annotated[bool, Option("--open/--no-open", help="Open it in a browser, if there is a screen.")] = True,
    most_gigabytes: o.MostGigabytes = o.MOST_GIGABYTES,
    results: o.Results = o.RESULTS,
    store: o.StoreUrl = None,
    as_json: o.Json = False,
) -> int:
    """Read leaderboards and episodes in a browser, on this machine alone."""
    import tempfile
    import threading
    import webbrowser

    from ..report.viewer.opening import opened
    from ..report.viewer.site import serve

    def announce(address: str) -> None:
        if as_json:
            show_json(url=address)
        else:
            print(f"The viewer is at {address}\nCtrl-C stops it.")
        sys.stdout.flush()
        has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if browse and has_screen and sys.stdout.isatty():
            # Other users can read a browser's command line, so it is given a private file that leads to the address.
            page = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dualexam-")), "open.html")
            page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
            threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()

    with ExitStack() as stack, opened(path, results, store, most_gigabytes) as app, suppress(KeyboardInterrupt):
        serve(app, port, announce)
    return 0
