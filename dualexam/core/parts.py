"""Text, images and clips: what observations are made of."""

import hashlib
from collections.abc import Callable
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import Field, PrivateAttr, SerializationInfo, SerializerFunctionWrapHandler, model_serializer

from .words import Frozen


class BlobStore(Protocol):
    def put(self, sha256: str, read: Callable[[], bytes]) -> None: ...

    def get(self, sha256: str) -> bytes: ...


class Blob(Frozen):
    """Bytes named by their SHA-256.

    In JSON a blob is only a reference. Dump a model with a `BlobStore` as pydantic's `context` and the bytes of
    every blob in it go to that store; validate with the same context and they are read from it on demand.
    """

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    media_type: str
    _source: bytes | BlobStore | None = PrivateAttr(default=None)

    @classmethod
    def of(cls, data: bytes, media_type: str, **fields: Any) -> Self:
        blob = cls(sha256=hashlib.sha256(data).hexdigest(), media_type=media_type, **fields)
        blob._source = data
        return blob

    def read(self) -> bytes:
        source = self._source
        if source is None:
            raise LookupError(f"blob {self.sha256} was loaded without its store")
        return source if isinstance(source, bytes) else source.get(self.sha256)

    def model_post_init(self, context: BlobStore | None, /) -> None:
        self._source = context

    @model_serializer(mode="wrap")
    def _keep_bytes(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo[BlobStore | None]) -> Any:
        if info.context is not None:
            info.context.put(self.sha256, self.read)
        return dump(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and other.sha256 == self.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)


class Text(Frozen):
    type: Literal["text"] = "text"
    text: str


class Image(Blob):
    type: Literal["image"] = "image"
    width: int
    height: int


class Clip(Blob):
    """An encoded video, decoded only when its frames are needed."""

    type: Literal["clip"] = "clip"


Part = Annotated[Text | Image | Clip, Field(discriminator="type")]
Observation = tuple[Part, ...]
