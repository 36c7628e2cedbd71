"""A site: every file that a page can fetch."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    """Sites with the same content are equal, and share all that was cached.

    The page at `home` keeps all that can change, its focus and scrolling included, in one JSON value. It defines
    `site.read()`, which gives that value, and `site.show(state, look)`, which puts the page in that state, whatever
    it showed before. `look` is null, or what the environment asks to have drawn differently. Both may be async.
    """

    home: str
    files: tuple[tuple[str, bytes], ...]
    """By URL. The type of each follows from its name, and one that ends in `/` is HTML."""
    size: tuple[int, int] = (1280, 720)

    @classmethod
    def of(cls, home: str, files: Mapping[str, bytes]) -> "Site":
        """With the files' names taken from `home`, which ends in `/`."""
        return cls(home, tuple((home + name, data) for name, data in sorted(files.items())))

    def file(self, url: str) -> bytes | None:
        return dict(self.files).get(url.partition("?")[0])
