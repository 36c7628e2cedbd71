"""Text, images and clips: what observations are made of."""

import hashlib
import io
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal, Protocol, Self

from pydantic import BaseModel, Field, PrivateAttr, SerializationInfo, SerializerFunctionWrapHandler, model_serializer

from .base import Frozen


class BlobStore(Protocol):
    """Where the bytes of blobs are kept.

    A store that also has `put_stream(sha256, open)` and `open(sha256)` never holds a whole blob in memory.
    """

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        """Store a blob. `read` returns its bytes, and need not be called if the store already has them."""

    def get(self, sha256: str) -> bytes:
        """Return a blob's bytes."""


class _File:
    """The file that holds a blob's bytes. A temporary one is deleted when no blob refers to it any more."""

    def __init__(self, path: Path, temporary: bool) -> None:
        self.path = path
        if temporary:
            weakref.finalize(self, path.unlink, missing_ok=True)


class Blob(Frozen):
    """Bytes named by their SHA-256.

    In JSON a blob is only a reference. Dump a model with a `BlobStore` as pydantic's `context` and the bytes of
    every blob in it go to that store; validate with the same context and they are read from it on demand.
    """

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    media_type: str
    _source: bytes | _File | BlobStore | None = PrivateAttr(default=None)

    @classmethod
    def of(cls, data: bytes, media_type: str, **fields: Any) -> Self:
        """Make a blob from bytes in memory."""
        blob = cls(sha256=hashlib.sha256(data).hexdigest(), media_type=media_type, **fields)
        blob._source = data
        return blob

    @classmethod
    def of_file(cls, path: Path, media_type: str, *, temporary: bool = False, **fields: Any) -> Self:
        """Make a blob from a file, which must not change until the blob is stored.

        A `temporary` file is deleted together with the blob.
        """
        with path.open("rb") as file:
            blob = cls(sha256=hashlib.file_digest(file, "sha256").hexdigest(), media_type=media_type, **fields)
        blob._source = _File(path.absolute(), temporary)
        return blob

    def read(self) -> bytes:
        """Return the bytes. Raises `LookupError` if the blob was loaded without its store."""
        source = self._source
        if source is None:
            raise LookupError(f"blob {self.sha256} was loaded without its store")
        if isinstance(source, _File):
            return source.path.read_bytes()
        return source if isinstance(source, bytes) else source.get(self.sha256)

    def open(self) -> BinaryIO:
        """Return a seekable stream of the bytes, for a blob that may be too large to `read`."""
        source = self._source
        if isinstance(source, _File):
            return source.path.open("rb")
        streamed: Callable[[str], BinaryIO] | None = getattr(source, "open", None)
        return streamed(self.sha256) if streamed else io.BytesIO(self.read())

    def leave_to(self, store: BlobStore) -> None:
        """Free the bytes, and read them from the store from now on.

        The store must already have them, and this copy of the blob must not outlive the store.
        """
        self._source = store

    def model_post_init(self, context: BlobStore | None, /) -> None:
        self._source = context

    @model_serializer(mode="wrap")
    def _keep_bytes(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo[BlobStore | None]) -> Any:
        if (put_stream := getattr(info.context, "put_stream", None)) and not isinstance(self._source, bytes):
            put_stream(self.sha256, self.open)
        elif info.context is not None:
            info.context.put(self.sha256, self.read)
        return dump(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.sha256 == self.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)


class Text(Frozen):
    """A piece of text in an observation."""

    type: Literal["text"] = "text"
    text: str


class Image(Blob):
    """An encoded image, with its size in pixels."""

    type: Literal["image"] = "image"
    width: int
    height: int


class Clip(Blob):
    """An encoded video, decoded only when its frames are needed."""

    type: Literal["clip"] = "clip"
    whole: bool = Field(default=False, exclude_if=lambda whole: not whole)
    """Whether every frame matters. If so, a model is either sent all of them or cannot take the case."""


Part = Annotated[Text | Image | Clip, Field(discriminator="type")]
Observation = tuple[Part, ...]
"""What a seat is shown in one turn."""


class BlobsIn(dict[str, Callable[[], bytes]]):
    """The blobs that a value refers to. It maps each hash to a function that reads the bytes."""

    def __init__(self, value: BaseModel) -> None:
        self.json = value.model_dump_json(context=self, indent=1)

    def put(self, sha256: str, read: Callable[[], bytes]) -> None:
        """Note one blob. It is called while the value is dumped."""
        self[sha256] = read
