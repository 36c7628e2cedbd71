"""What a blob is, by its first bytes. The type that a record states may come from a model, so it is not trusted."""

import re

_SIGNATURES = {
    rb"\x89PNG": ("image/png", "png"),
    rb"\xff\xd8\xff": ("image/jpeg", "jpg"),
    rb"GIF8": ("image/gif", "gif"),
    rb"RIFF....WEBP": ("image/webp", "webp"),
    rb"....ftypavi[fs]": ("image/avif", "avif"),
    rb"....ftyp": ("video/mp4", "mp4"),
    rb"\x1a\x45\xdf\xa3": ("video/webm", "webm"),
}
OTHER = "application/octet-stream"


def sniff(data: bytes) -> tuple[str, str]:
    """The media type and the file extension. Neither is ever one that a browser would run."""
    return next((kind for start, kind in _SIGNATURES.items() if re.match(start, data[:16], re.DOTALL)), (OTHER, "bin"))
