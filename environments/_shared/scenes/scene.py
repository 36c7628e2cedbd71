"""Builds a model from a scene file, which is MJCF with Jinja. The template asks for its materials and meshes."""

import io
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import PIL.Image
from pydantic import JsonValue

from dualexam.core.base import digest, seed_from

from . import meshes, textures
from .viewpoint import HEIGHT, WIDTH


class _TemplateCache(jinja2.BytecodeCache):
    """An in-memory cache of compiled templates. Generated scenes reuse the same templates with different globals."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_TEMPLATE_CACHE = _TemplateCache()


def build(file: Path, theme: int, data: JsonValue = None) -> tuple[str, dict[str, bytes]]:
    """Render a scene's template, and return the MJCF text and its texture files by name."""
    assets = _Assets(theme)
    loader = jinja2.FileSystemLoader([file.parent, Path(__file__).parent])
    templates = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, bytecode_cache=_TEMPLATE_CACHE)
    templates.globals.update(
        theme=theme,
        data=data,
        surface=assets.surface,
        lathe=lambda *given: assets.mesh(meshes.lathe, *given),
        rounded=lambda *given: assets.mesh(meshes.rounded, *given),
        hoop=lambda *given: assets.mesh(meshes.hoop, *given),
        wedge=lambda *given: assets.mesh(meshes.wedge, *given),
        chance=lambda *about: seed_from(theme, *about) / 2**31,
        v=lambda *numbers: _spaced(np.hstack(numbers)),
        np=np,
    )
    world = templates.get_template(file.name).render()
    model = templates.get_template("model.xml").render(
        world=world, assets=assets.elements.values(), size=(WIDTH, HEIGHT)
    )
    return model, assets.files


class _Assets:
    """The materials, meshes and texture files that a template has asked for."""

    def __init__(self, theme: int) -> None:
        self._theme = theme
        self.elements: dict[str, str] = {}
        self.files: dict[str, bytes] = {}

    def surface(
        self,
        kind: str,
        tone: list[float],
        *,
        metres: float | None = None,
        solid: bool = False,
        glow: float = 0.0,
        gloss: float = 0.1,
        seed: int = 0,
        **options: Any,
    ) -> str:
        """Add a textured material, and return its name.

        The texture covers the top of a geom and repeats every `metres`. If `solid` is set, it covers every side.
        """
        name = digest(kind, tone, metres, solid, glow, gloss, seed, options)[:10]
        if name not in self.elements:
            description = json.dumps([kind, tone, seed_from(self._theme, kind, seed), options])
            self.files[f"{name}.png"] = _texture(description, solid)
            repeat = f'texuniform="true" texrepeat="{_spaced([2 / metres] * 2)}"' if metres else ""
            self.elements[name] = (
                f'<texture name="{name}" type="{"cube" if solid else "2d"}" file="{name}.png" colorspace="linear"/>'
                f'<material name="{name}" texture="{name}" {repeat} emission="{glow}" specular="{gloss}"/>'
            )
        return name

    def mesh(self, make: Any, *arguments: Any) -> str:
        """Add the mesh that `make(*arguments)` returns, and return its name."""
        name = digest(make.__name__, json.dumps(arguments))[:10]
        if name not in self.elements:
            vertices, faces = make(*arguments)
            data = f'vertex="{_spaced(vertices)}" face="{_spaced(faces)}"'
            self.elements[name] = f'<mesh name="{name}" inertia="shell" {data}/>'
        return name


@lru_cache(maxsize=128)
def _texture(description: str, solid: bool) -> bytes:
    kind, tone, seed, options = json.loads(description)
    picture = PIL.Image.fromarray(textures.draw(kind, tone, seed, **options))
    (picture.resize((256, 256)) if solid else picture).save(file := io.BytesIO(), "PNG", compress_level=0)
    return file.getvalue()


def _spaced(numbers: Any) -> str:
    """Format numbers as the value of an MJCF attribute."""
    return " ".join(f"{number:.5g}" for number in np.ravel(numbers))
