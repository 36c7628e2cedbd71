"""The glyph probe: which of these templates does a region show?

Distance alone cannot say: a smear lies nearer to a thin grey glyph than a pale glyph does to its own template. So the
nearest template is found with brightness and contrast left loose, and the region must then have its shape and colour.
"""

from functools import cache, lru_cache
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core import Glyphs, Image
from ..core.probes import Box
from ..media.images import Pixels, decode, resize
from .align import Aligned

_SIDE = 20
"""Regions and templates are compared at this size."""
_SLIP = 1
"""How far a glyph may be from its place, at that size."""
_BEND = 3
"""How far it is looked for, if it is not there."""
_RIM = 3
"""Further in than the slip and this lies the middle, which holds the glyph and none of the region's border."""
_BLURS = (0.6, 1.1)
_CONTRASTS = (0.5, 1.25)
"""How much fainter and stronger than a template a region may be, at little cost."""
_MAX_OFFSET = 30.0
"""How much darker or lighter, of 255."""
_TIE_BREAK = 0.02
"""That little cost, as a share of the squared difference. It tells apart templates that differ in nothing else."""
_MAX_DISTANCE = 28.0
"""The root mean square difference, of 255, past which a region shows none of the templates."""
_FRESH, _WORN = 8.0, 0.6
"""A picture whose median region is twice the first from its template is worn, and gets the second more tolerance."""
_MAX_RATIO = 0.85
"""The best template must be this much nearer than the next whose shape also fits."""
_FAINT = 8.0
"""A standard deviation, of 255, under which a mark or a colour counts as absent."""
_MIN_INK = 0.35
"""A glyph with less of its template's contrast than this is a ghost."""
_MIN_COLOUR = 0.2
"""The share of its template's colour that a glyph needs. JPEG leaves little more of it in thin dark strokes."""
_MAX_MISFIT = 0.45
"""The share of the middle's variance that a glyph's shape may leave unexplained."""
_RIVAL_RATIO = 2.2
"""How much more it may leave than another glyph's shape does: a 5 in the colour of a 6 is not a 6."""
_STRANGER_RATIO = 1.3
"""And than a glyph that is no label does: a B in the colour of an 8 is not an 8."""
_BLOB_RATIO = 1.15
"""And than the best plain blob does. A thin 1 is nearly a box."""
_EXACT = 0.01
"""Misfits closer than this are equal, as those of two glyphs that differ in colour alone."""
_BLOB_LIKE = 0.1
"""A template that a blob fits better than this is one, and has no blob for a rival."""


class _Template:
    """One label's drawings: each style, at every blur and every slip."""

    def __init__(self, image: Image, styles: int) -> None:
        slips = (-0.7 * _SLIP, 0, 0.7 * _SLIP)
        inner = (_SIDE - 2 * _SLIP,) * 2
        centres = [((_SIDE - 1) / 2 + dx, (_SIDE - 1) / 2 + dy) for dx in slips for dy in slips]
        drawn = np.hsplit(resize(decode(image), _SIDE * styles, _SIDE), styles)
        softened = [_soften(drawing, blur) for drawing in drawn for blur in _BLURS]
        self._drawings = np.array([cv2.getRectSubPix(each, inner, centre) for each in softened for centre in centres])
        self._means, self._centred = _centre(self._drawings)
        self._variances = np.maximum(self._centred.var(1), 1e-6)
        self.shapes = _shapes(self._drawings)
        first = softened[0][None, _SLIP:-_SLIP, _SLIP:-_SLIP]
        self.own = first[0]
        self._ink = float(_ink(first)[0])
        self.is_bare = self._ink < _FAINT
        self._is_blob = bool(_misfits(first, _blobs())[0] < _BLOB_LIKE)

    def distances(self, means: Pixels, centred: Pixels, variances: Pixels) -> Pixels:
        """From each region to each drawing, at the brightness and contrast that suit it best."""
        offsets, covariances = means[:, None] - self._means, centred @ self._centred.T / centred.shape[1]
        gains = np.clip(covariances / self._variances, *_CONTRASTS)
        fitted = variances[:, None] - 2 * gains * covariances + gains**2 * self._variances
        plain = variances[:, None] - 2 * covariances + self._variances + offsets**2
        squared = np.maximum(fitted + _TIE_BREAK * (plain - fitted), 0)
        return np.where(np.abs(offsets) < _MAX_OFFSET, np.sqrt(squared), np.inf)

    def is_shown(self, regions: Pixels, nearest: Pixels, misfits: Pixels, wear: float) -> Pixels:
        """Whether regions that are nearest to these of its drawings, with these misfits to its shapes, do show it."""
        drawings = self._drawings[nearest]
        if self.is_bare:
            variances = self._variances[nearest]
            covariances = (_centre(regions)[1] * self._centred[nearest]).mean(1)
            has_border = (variances < _FAINT**2) | (covariances > _CONTRASTS[0] * variances)
            return np.asarray(has_border & (_ink(regions - drawings) < _FAINT * (1 + _WORN * wear)))
        has_shape = self._is_blob or misfits < _BLOB_RATIO * _misfits(regions, _blobs())
        ours, theirs = (pixels - pixels.mean(3, keepdims=True) for pixels in (regions, drawings))
        shared, colour = (ours * theirs).mean((1, 2, 3)), theirs.var((1, 2, 3))
        has_colour = (colour < _FAINT**2) | (shared > _MIN_COLOUR * colour)
        return np.asarray(has_shape & has_colour & (_ink(regions) > _MIN_INK * self._ink))


def read_glyphs(probe: Glyphs, frame: Aligned) -> dict[str, str | None]:
    """A label for each path, or None where the region is out of the frame or shows no one template."""
    labels = list(probe.templates)
    templates = _prepare(tuple(probe.templates.values()), probe.styles)
    boxes = list(probe.regions.values())
    visible = np.array([frame.in_view[y : y + down, x : x + across].mean() > 0.85 for x, y, across, down in boxes])
    regions = np.stack([_patch(frame.pixels, box) for box in boxes])
    nearest, is_clear, wear = _match(regions, templates, probe.strangers)
    if len(doubtful := np.flatnonzero(visible & ~is_clear)):
        found = (_found_nearby(frame.pixels, boxes[index], templates) for index in doubtful)
        regions = np.stack([_patch(frame.pixels, box) for box in found])
        nearest[doubtful], is_clear[doubtful], _ = _match(regions, templates, probe.strangers, wear)
    readings = (labels[index] if clear else None for index, clear in zip(nearest, is_clear & visible, strict=True))
    return dict(zip(probe.regions, readings, strict=True))


def _patch(pixels: Pixels, box: Box) -> Pixels:
    left, top, width, height = box
    small = resize(pixels[top : top + height, left : left + width], _SIDE, _SIDE)
    return _soften(small, _BLURS[0])[_SLIP:-_SLIP, _SLIP:-_SLIP]


def _found_nearby(pixels: Pixels, box: Box, templates: list[_Template]) -> Box:
    """Generators bend straight lines, which no homography undoes. This is where any template fits best."""
    left, top, width, height = box
    across, down = (round(side * _BEND / _SIDE) for side in (width, height))
    if min(left - across, top - down, pixels.shape[1] - left - width - across, len(pixels) - top - height - down) < 0:
        return box
    around = pixels[top - down : top + height + down, left - across : left + width + across]
    around = _soften(resize(around, _SIDE + 2 * _BEND, _SIDE + 2 * _BEND), _BLURS[0])[_SLIP:-_SLIP, _SLIP:-_SLIP]
    places = sliding_window_view(around, templates[0].own.shape).reshape(-1, templates[0].own.size)
    centred, own = _centre(places)[1], _centre(np.stack([template.own for template in templates]))[1]
    distances = (centred**2).sum(1) + ((own**2).sum(1) - 2 * centred @ own.T).min(1)
    y, x = divmod(int(distances.argmin()), 2 * _BEND + 1)
    return left + round((x / _BEND - 1) * across), top + round((y / _BEND - 1) * down), width, height


def _match(
    regions: Pixels, templates: list[_Template], strangers: Image | None, wear: float | None = None
) -> tuple[Pixels, Pixels, float]:
    """Return each region's nearest template, whether it clearly shows that one, and the wear of the whole picture."""
    means, centred = _centre(regions)
    variances = centred.var(1)
    by_drawing = np.stack([template.distances(means, centred, variances) for template in templates])
    misfits = np.stack([_misfits(regions, template.shapes) for template in templates])
    could_be = misfits < np.minimum(_MAX_MISFIT, _RIVAL_RATIO * misfits.min(0) + _EXACT)
    could_be[[template.is_bare for template in templates]] = True
    distances = by_drawing.min(2)
    if any(template.is_bare for template in templates):  # A blank that is tinted in a glyph's ink is still a blank.
        distances[np.outer([not template.is_bare for template in templates], _ink(regions) < _FAINT / 2)] = np.inf
    nearest, best = distances.argmin(0), distances.min(0)
    wear = float(np.clip(np.median(best) / _FRESH - 1, 0, 1)) if wear is None else wear
    is_nearest = np.arange(len(templates))[:, None] == nearest
    second = np.where(could_be & ~is_nearest, distances, np.inf).min(0)
    is_clear = (
        (could_be & is_nearest).any(0) & (best < _MAX_DISTANCE * (1 + _WORN * wear)) & (best < _MAX_RATIO * second)
    )
    for index in np.unique(nearest[is_clear]):
        chosen = is_clear & (nearest == index)
        drawings = by_drawing[index, chosen].argmin(1)
        is_clear[chosen] = templates[index].is_shown(regions[chosen], drawings, misfits[index, chosen], wear)
        if strangers and not templates[index].is_bare:
            rivals = _misfits(regions[chosen], _strangers(strangers))
            is_clear[chosen] &= misfits[index, chosen] < _STRANGER_RATIO * rivals + _EXACT
    return nearest, is_clear, wear


@lru_cache(maxsize=32)
def _prepare(templates: tuple[Image, ...], styles: int) -> list[_Template]:
    return [_Template(image, styles) for image in templates]


@lru_cache(maxsize=4)
def _strangers(image: Image) -> Pixels:
    return _Template(image, image.width // image.height).shapes


@cache
def _blobs() -> Pixels:
    """The shapes of filled ellipses and boxes, of many sizes and in many places."""
    steps = (np.arange(4 * _SIDE) + 0.5) / (4 * _SIDE) - 0.5
    places, radii = np.linspace(-0.08, 0.08, 5), np.linspace(0.12, 0.4, 6)
    blobs = []
    for x, y, across, down, power in product(places, places, radii, radii, (2, 16)):
        inside = ((steps - x) / across) ** power + ((steps[:, None] - y) / down) ** power < 1
        blobs.append(_soften(resize(inside.astype(np.float32), _SIDE, _SIDE), _BLURS[0]))
    pixels = np.array(blobs)[:, _SLIP:-_SLIP, _SLIP:-_SLIP, None]
    return _shapes(pixels[_ink(pixels) > 0.05])  # The largest fill the middle, and so have no shape in it.


def _shapes(pixels: Pixels) -> Pixels:
    """Each middle without its colours: a unit vector of how much ink lies where."""
    return np.ascontiguousarray(np.linalg.svd(_middles(pixels), full_matrices=False).U[..., 0])


def _misfits(regions: Pixels, shapes: Pixels) -> Pixels:
    """The share of each middle's variance that the best of the shapes, in any two colours, leaves unexplained."""
    middles = _middles(regions)
    along = np.tensordot(middles, shapes, (1, 1))
    return np.asarray(1 - (along**2).sum(1).max(1) / np.maximum((middles**2).sum((1, 2)), 1e-6))


def _ink(pixels: Pixels) -> Pixels:
    return np.asarray(_middles(pixels).std((1, 2)))


def _middles(pixels: Pixels) -> Pixels:
    """Each as a list of pixels, less their mean colour."""
    middles = pixels[:, _RIM:-_RIM, _RIM:-_RIM].reshape(len(pixels), -1, pixels.shape[3])
    return np.asarray(middles - middles.mean(1, keepdims=True))


def _centre(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Each picture's brightness, and its values less that."""
    flat = pixels.reshape(len(pixels), -1)
    means = flat.mean(1)
    return means, flat - means[:, None]


def _soften(pixels: Pixels, blur: float) -> Pixels:
    return cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), blur)
