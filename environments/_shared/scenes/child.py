"""The renderer's child process.

It reads one request per line of stdin, answers on stdout, and ends when stdin closes.
"""

import json
import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import mujoco
import numpy as np

from dualexam.core.errors import describe
from dualexam.media.images import Pixels, encode

from .scene import build
from .viewpoint import HEIGHT, WIDTH

_POSED = ("geom_pos", "geom_quat", "geom_size", "geom_rgba", "geom_matid", "body_pos", "body_quat")
"""The arrays of the model that a layout may change. They are restored before each request."""
_LIT = ("light_diffuse", "light_pos")
_PAINTED, _ABSENT = 1, 5
"""The MuJoCo geom groups for geoms that take their body's paint, and for geoms that are not drawn."""


class CompiledScene:
    """A scene that has been compiled into a MuJoCo model, and that can be posed and rendered many times."""

    def __init__(self, file: str, theme: int, data: str) -> None:
        self._model = model = mujoco.MjModel.from_xml_string(*build(Path(file), theme, json.loads(data)))
        model.geom_sameframe[:] = model.body_sameframe[:] = 0  # Otherwise a geom cannot move within its body.
        self._data, self._scene = mujoco.MjData(model), mujoco.MjvScene(model, model.ngeom + 10)
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._built = {name: getattr(model, name).copy() for name in (*_POSED, *_LIT, "geom_group")}
        self._camera = mujoco.MjvCamera()
        self._camera.type, self._camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0

    def answer(self, request: dict[str, Any]) -> bytes:
        """Render one request, and return the result in the request's `form`."""
        self._prepare(request)
        form = request.get("form", "png")
        for flag in (mujoco.mjtRndFlag.mjRND_SEGMENT, mujoco.mjtRndFlag.mjRND_IDCOLOR):
            self._scene.flags[int(flag)] = form in ("segments", "labels")
        self._scene.flags[int(mujoco.mjtRndFlag.mjRND_SHADOW)] = request.get("shadows", form in ("png", "raw"))
        pixels, nearness = self._draw(*request.get("size", (WIDTH, HEIGHT)))
        if form == "depth":
            limits = self._model.vis.map
            near, far = (each * self._model.stat.extent for each in (limits.znear, limits.zfar))
            return bytes((near * far / (near + nearness * (far - near))).astype(np.float32).tobytes())
        if form == "segments":
            return json.dumps(self._visible_areas(pixels)).encode()
        if form == "labels":
            return encode(self._labels(pixels, request["things"])).read()
        pixels = _postprocess(pixels, nearness)
        return pixels.tobytes() if form == "raw" else encode(pixels).read()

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
        mujoco.mjv_updateScene(
            model, data, mujoco.MjvOption(), None, self._camera, mujoco.mjtCatBit.mjCAT_ALL, self._scene
        )

    def _draw(self, width: int, height: int) -> tuple[Pixels, Pixels]:
        """Render the scene, and return its colours and its depth map, in which nearer pixels have larger values."""
        window, pixels = mujoco.MjrRect(0, 0, width, height), np.empty((height, width, 3), np.uint8)
        depth = np.empty((height, width), np.float32)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        mujoco.mjr_render(window, self._scene, self._context)
        mujoco.mjr_readPixels(pixels, depth, window, self._context)
        return cv2.flip(pixels, 0), cv2.flip(depth, 0)

    def _visible_areas(self, colours: Pixels) -> dict[str, list[int]]:
        """Return the pixel count and bounding box of each visible body.

        In `colours`, each geom has the colour that encodes its number, counted from 1.
        """
        numbers, model = colours.astype(np.int32) @ (1, 256, 65536), self._model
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
        numbers, model = colours.astype(np.int32) @ (1, 256, 65536), self._model
        labels = np.zeros(self._scene.ngeom + 1, np.uint8)
        for number in np.flatnonzero(np.bincount(numbers.ravel())[1:]):
            geom = model.geom(self._scene.geoms[number].objid)
            names, body = [geom.name], geom.bodyid[0]
            while body:
                names.insert(0, model.body(body).name)
                body = model.body_parentid[body]
            labels[number + 1] = next((things.index(name) + 1 for name in names if name in things), 0)
        return np.dstack([labels[numbers]] * 3)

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


def _postprocess(pixels: Pixels, nearness: Pixels) -> Pixels:
    """Darken what lies just behind an object, to imitate ambient occlusion, and smooth jagged edges."""
    nearness = nearness + 1e-5
    behind = cv2.blur(cv2.blur(nearness, (9, 9)), (9, 9)) / nearness - 1
    gap = cv2.blur(cv2.dilate(nearness, np.ones((17, 17), np.uint8)), (5, 5)) / nearness - 1
    shade = 1 - 0.3 * np.clip(behind * 90, 0, 1) * np.clip(1 - gap * 7, 0, 1)
    shaded = cv2.multiply(pixels, cv2.merge([shade] * 3), dtype=cv2.CV_8U)
    return cv2.GaussianBlur(shaded, (3, 3), 0.55)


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
