"""The renderer's child process.

It reads one request per line of stdin, answers on stdout, and ends when stdin closes.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import mujoco
import numpy as np
from OpenGL import GL

from dualexam.core.base import digest
from dualexam.core.errors import describe
from dualexam.core.probes import Box
from dualexam.media.images import Pixels

from .cache import get_or_create, source_digests
from .layout import Array
from .picture import Picture
from .regions import Regions, depth_ranges, has_regions
from .scene import build
from .viewpoint import HEIGHT, WIDTH

_POSED = ("geom_pos", "geom_quat", "geom_size", "geom_rgba", "geom_matid", "body_pos", "body_quat")
"""The arrays of the model that a layout may change. They are restored before each request."""
_LIT = ("light_diffuse", "light_pos")
_PAINTED, _BACKDROP, _ABSENT = 1, 2, 5
"""The MuJoCo geom groups for geoms that take their body's paint, for the backdrop, and for geoms that are not drawn.

The backdrop shades nothing in view, like a floor or a sky. To save time, it casts no shadow and is drawn last.
"""


class _Drawing(NamedTuple):
    """A picture with everything that it was drawn from, so that the next one can start from it."""

    setting: list[Any]
    """The size, the camera and the lights, which must all be the same in the next picture."""
    geoms: Array
    """A row of numbers for each geom, which fix how it looks."""
    regions: Regions
    picture: Picture


class CompiledScene:
    """A scene that has been compiled into a MuJoCo model, and that can be posed and rendered many times."""

    def __init__(self, file: str, theme: int, data: str) -> None:
        self._model = model = _model_of(Path(file), theme, json.loads(data))
        model.geom_sameframe[:] = model.body_sameframe[:] = 0  # Otherwise a geom cannot move within its body.
        self._data, self._scene = mujoco.MjData(model), mujoco.MjvScene(model, model.ngeom + 10)
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        _drop_shadow_stencil(self._context)
        self._built = {name: getattr(model, name).copy() for name in (*_POSED, *_LIT, "geom_group")}
        self._camera = mujoco.MjvCamera()
        self._camera.type, self._camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        self._last: _Drawing | None = None

    def answer(self, request: dict[str, Any]) -> bytes:
        """Render one request, and return the result in the request's `form`."""
        self._prepare(request)
        form, (width, height) = request.get("form", "png"), request.get("size", (WIDTH, HEIGHT))
        for flag in (mujoco.mjtRndFlag.mjRND_SEGMENT, mujoco.mjtRndFlag.mjRND_IDCOLOR):
            self._scene.flags[int(flag)] = form in ("segments", "labels")
        picture = self._draw((width, height), form in ("png", "raw") and request.get("shadows", True))
        if form == "depth":
            return self._in_metres(picture.nearness).astype(np.float32).tobytes()
        if form == "segments":
            return json.dumps(self._visible_areas(picture.colours)).encode()
        if form == "labels":
            return _png(self._labels(picture.colours, request["things"]), cv2.IMWRITE_PNG_FILTER_SUB)
        pixels = picture.finished()
        return pixels.tobytes() if form == "raw" else _png(pixels, cv2.IMWRITE_PNG_FILTER_PAETH)

    def _prepare(self, request: dict[str, Any]) -> None:
        """Reset the model, and then apply the request's layout, light and camera."""
        model, data = self._model, self._data
        for name, built in self._built.items():
            getattr(model, name)[:] = built
        mujoco.mj_resetData(model, data)
        self._pose(request["layout"])
        model.light_pos[0] += np.multiply(request.get("sun", 0), model.light_pos[0, 2])
        model.light_diffuse[:] *= request.get("light", 1)
        model.cam_pos[0], model.cam_fovy[0] = request["eye"], request["fovy"]
        mujoco.mju_mat2Quat(model.cam_quat[0], (np.reshape(request["axes"], (3, 3)) * (1, -1, -1)).ravel())
        for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight):
            update(model, data)

    def _draw(self, size: tuple[int, int], has_shadows: bool) -> Picture:
        """Render the posed scene, leaving out the geoms that cannot affect the picture.

        A picture with shadows is slow to draw. So it starts from the last one, if that had the same camera and lights,
        and only the parts that may differ are drawn again. The pixels are the same either way.
        """
        model, data, whole = self._model, self._data, [(0, 0, *size)]
        if not has_regions(model):
            return self._paint(Picture(*size), whole, has_shadows)
        drawn = model.geom_group <= _BACKDROP
        regions = Regions(model, data, size, drawn, (model.geom_group < _BACKDROP) & has_shadows)
        sources = (data.cam_xpos, data.cam_xmat, model.cam_fovy, data.light_xpos, data.light_xdir, model.light_diffuse)
        setting = [size, has_shadows, *(each.tolist() for each in sources)]
        looks = (data.geom_xpos, data.geom_xmat, model.geom_size, model.geom_rgba, model.geom_matid, drawn)
        geoms, last = np.column_stack(looks), self._last
        if last and last.setting == setting:
            picture, changed = last.picture, (geoms != last.geoms).any(axis=1)
            boxes = regions.changes(last.regions, self._in_metres(depth_ranges(picture.nearness)), changed)
        else:
            picture, boxes = Picture(*size), whole
        if has_shadows:
            self._last = None  # If drawing fails, the picture is left half changed.
        if boxes:
            model.geom_group[~regions.touching(boxes)] = _ABSENT
            self._paint(picture, boxes, has_shadows)
        if has_shadows:
            self._last = _Drawing(setting, geoms, regions, picture)
        return picture

    def _paint(self, picture: Picture, boxes: list[Box], has_shadows: bool) -> Picture:
        """Have OpenGL draw these boxes of a picture, and return the picture."""
        model, data, scene, size = self._model, self._data, self._scene, picture.size
        shown, everything = mujoco.MjvOption(), mujoco.mjtCatBit.mjCAT_ALL
        shown.geomgroup[_BACKDROP] = False
        mujoco.mjv_updateScene(model, data, shown, None, self._camera, everything, scene)
        shown.geomgroup[:], shown.sitegroup[:], first = np.arange(len(shown.geomgroup)) == _BACKDROP, 0, scene.ngeom
        mujoco.mjv_addGeoms(model, data, shown, mujoco.MjvPerturb(), everything, scene)
        for geom in scene.geoms[first : scene.ngeom]:
            geom.category = int(mujoco.mjtCatBit.mjCAT_DECOR)  # MuJoCo's decorations cast no shadows.
        scene.flags[int(mujoco.mjtRndFlag.mjRND_SHADOW)] = has_shadows
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        with _only_within(boxes, size):
            mujoco.mjr_render(mujoco.MjrRect(0, 0, *size), scene, self._context)
        for box in boxes:
            picture.replace(box, *self._read(_from_below(box, size)))
        return picture

    def _in_metres(self, nearness: Array) -> Array:
        """Return the distances along the camera's axis for the values of a depth map."""
        limits = self._model.vis.map
        near, far = (each * self._model.stat.extent for each in (limits.znear, limits.zfar))
        return np.asarray(near * far / (near + nearness * (far - near)))

    def _read(self, box: Box) -> tuple[Pixels, Pixels]:
        """Return the colours and the depth map of a box of OpenGL's buffer. Nearer pixels have larger values."""
        *_, width, height = box
        pixels, depth = np.empty((height, width, 3), np.uint8), np.empty((height, width), np.float32)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_readPixels(pixels, depth, mujoco.MjrRect(*box), self._context)
        return pixels[::-1], depth[::-1]

    def _visible_areas(self, colours: Pixels) -> dict[str, list[int]]:
        """Return the pixel count and bounding box of each visible body."""
        numbers, model = _geom_numbers(colours), self._model
        owners = np.zeros(self._scene.ngeom + 1, np.int32)
        for number in np.flatnonzero(np.bincount(numbers.ravel())[1:]):
            body = model.geom_bodyid[self._scene.geoms[number].objid]
            while not model.body(body).name:
                body = model.body_parentid[body]
            owners[number + 1] = body
        bodies = owners[numbers]
        masks = {model.body(body).name: (bodies == body).view(np.uint8) for body in np.unique(owners) if body}
        return {name: [cv2.countNonZero(mask), *cv2.boundingRect(mask)] for name, mask in masks.items()}

    def _labels(self, colours: Pixels, things: list[str]) -> Pixels:
        """Label each pixel with the outermost of these bodies or geoms that it shows, from 1, or else with 0."""
        numbers, model = _geom_numbers(colours), self._model
        labels = np.zeros(self._scene.ngeom + 1, np.uint8)
        for number in np.flatnonzero(np.bincount(numbers.ravel())[1:]):
            geom = model.geom(self._scene.geoms[number].objid)
            names, body = [geom.name], geom.bodyid[0]
            while body:
                names.insert(0, model.body(body).name)
                body = model.body_parentid[body]
            labels[number + 1] = next((things.index(name) + 1 for name in names if name in things), 0)
        return cv2.cvtColor(labels.take(numbers), cv2.COLOR_GRAY2RGB)

    def _pose(self, layout: dict[str, Any]) -> None:
        model, data = self._model, self._data
        roots = model.body_rootid[model.geom_bodyid]
        is_absent = model.body_mocapid >= 0
        for name, given in layout["bodies"].items():
            body = model.body(name)
            (mocap,) = body.mocapid
            position, turn = (data.mocap_pos[mocap], data.mocap_quat[mocap]) if mocap >= 0 else (body.pos, body.quat)
            position[:], is_absent[body.id] = given["pos"], False
            mujoco.mju_euler2Quat(turn, np.array(given["turn"]), "XYZ")
            if given["rgba"]:
                belongs_to_body = (roots == body.id) | (model.geom_bodyid == body.id)
                model.geom_rgba[belongs_to_body & (model.geom_group == _PAINTED)] = given["rgba"]
        for name, given in layout["geoms"].items():
            self._shape(model.geom(name), given)
        model.geom_group[is_absent[roots] | (model.geom_rgba[:, 3] == 0)] = _ABSENT
        for name, value in layout["joints"].items():
            data.joint(name).qpos = value
        for name, rgb in layout["lights"].items():
            model.light(name).diffuse = rgb

    def _shape(self, geom: Any, given: dict[str, Any]) -> None:
        for field in ("pos", "size", "rgba"):
            if values := given.get(field):
                getattr(geom, field)[: len(values)] = values
        if given.get("glows"):
            geom.matid = self._model.material("glowing").id
        if "ends" in given:
            start, end = np.array(given["ends"])
            geom.pos = (start + end) / 2
            geom.size[2 if geom.type[0] == int(mujoco.mjtGeom.mjGEOM_BOX) else 1] = np.linalg.norm(end - start) / 2
            mujoco.mju_quatZ2Vec(geom.quat, end - start)


def _model_of(file: Path, theme: int, data: Any) -> Any:
    """Compile a scene. One that takes no data serves many cases, so it is kept on disk, with its slow textures."""
    if data is not None:
        return mujoco.MjModel.from_xml_string(*build(file, theme, data))

    def compiled() -> bytes:
        model = mujoco.MjModel.from_xml_string(*build(file, theme))
        mujoco.mj_saveModel(model, None, saved := np.empty(mujoco.mj_sizeModel(model), np.uint8))
        return saved.tobytes()

    stored = get_or_create(digest(source_digests(file), theme, "model"), compiled)
    return mujoco.MjModel.from_binary_path("scene.mjb", {"scene.mjb": stored})


def _geom_numbers(colours: Pixels) -> Array:
    """Return the number of the geom in each pixel, counted from 1, in a picture whose colours encode those numbers."""
    return np.asarray(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA).view("<u4")[..., 0] & 0xFFFFFF, np.intp)


def _png(pixels: Pixels, row_filter: int) -> bytes:
    """Return a render as a PNG. Run lengths compress a render as well as zlib's search does, in half the time."""
    options = [cv2.IMWRITE_PNG_STRATEGY, cv2.IMWRITE_PNG_STRATEGY_RLE, cv2.IMWRITE_PNG_FILTER, row_filter]
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def _drop_shadow_stencil(context: Any) -> None:
    """Remove the unused stencil bits of the shadow map, which slow every write. The depths keep their 24 bits."""
    GL.glBindTexture(GL.GL_TEXTURE_2D, context.shadowTex)
    if GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, 0, GL.GL_TEXTURE_INTERNAL_FORMAT) == GL.GL_DEPTH24_STENCIL8:
        side, given = context.shadowSize, (GL.GL_DEPTH_COMPONENT, GL.GL_UNSIGNED_INT, None)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT24, side, side, 0, *given)
    GL.glBindTexture(GL.GL_TEXTURE_2D, 0)


def _from_below(box: Box, size: tuple[int, int]) -> Box:
    """Return a box of a picture in OpenGL's coordinates, which count rows from the bottom."""
    left, top, width, height = box
    return left, size[1] - top - height, width, height


@contextmanager
def _only_within(boxes: list[Box], size: tuple[int, int]) -> Iterator[None]:
    """Let OpenGL draw only within these boxes of a picture. This takes a stencil, since MuJoCo resets the scissor."""
    if boxes == [(0, 0, *size)]:
        yield
        return
    GL.glClearStencil(0)
    GL.glClear(GL.GL_STENCIL_BUFFER_BIT)
    GL.glClearStencil(1)
    GL.glEnable(GL.GL_SCISSOR_TEST)
    for box in boxes:
        GL.glScissor(*_from_below(box, size))
        GL.glClear(GL.GL_STENCIL_BUFFER_BIT)
    GL.glDisable(GL.GL_SCISSOR_TEST)
    GL.glEnable(GL.GL_STENCIL_TEST)
    GL.glStencilFunc(GL.GL_EQUAL, 1, 0xFF)
    GL.glStencilMask(0)  # A stencil that cannot change is tested before a pixel is shaded.
    try:
        yield
    finally:
        GL.glDisable(GL.GL_STENCIL_TEST)
        GL.glStencilMask(0xFF)


def main() -> None:
    """Answer requests until stdin closes. An answer is `+` or `-` (for an error), a four-byte length, and the data."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Keep what a graphics driver prints out of the answers.
    cv2.setNumThreads(1)
    compiled_scenes, context = lru_cache(maxsize=8)(CompiledScene), None
    for line in sys.stdin:
        request = json.loads(line)
        try:
            context = context or mujoco.GLContext(WIDTH, HEIGHT)
            context.make_current()
            scene = compiled_scenes(request["scene"], request["theme"], json.dumps(request.get("data")))
            data, status = scene.answer(request), b"+"
        except Exception as error:
            data, status = describe(error).encode(), b"-"
        answers.write(status + len(data).to_bytes(4) + data)
        answers.flush()
    os._exit(0)  # Tearing down OpenGL in the wrong order crashes some drivers.


if __name__ == "__main__":
    main()
