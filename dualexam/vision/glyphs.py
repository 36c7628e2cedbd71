"""The glyph probe, which finds the template that a region shows.

Distance alone is not enough: a smear is nearer to a thin grey glyph than a pale glyph is to its own template. So the
nearest template is found with brightness and contrast left free, and the region must then have its shape and colour.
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
"""Regions and templates are compared at this many pixels a side."""
_MAX_SHIFT = 1
"""The pixels by which a glyph may be off its place, at the comparison size."""
_SEARCH_SHIFT = 3
"""The pixels around its place within which a glyph is searched for, if it is not found there."""
_RIM = 3
"""The further margin, inside the shift, around a region's middle. The middle holds the glyph and none of the border."""
_BLURS = (0.6, 1.1)
_CONTRASTS = (0.5, 1.25)
"""The range of a region's contrast, relative to a template's, that is allowed at a small penalty."""
_MAX_OFFSET = 30.0
"""The amount by which a region may be darker or lighter than a template, out of 255."""
_TIE_BREAK = 0.02
"""The penalty for brightness and contrast, as a share of the squared difference.

It separates otherwise equal templates.
"""
_MAX_DISTANCE = 28.0
"""The root mean square difference, out of 255, above which a region shows none of the templates."""
_CLEAN_DISTANCE = 8.0
"""A picture is clean if its median region is within this distance of its template, and fully worn at twice that."""
_WEAR_TOLERANCE = 0.6
"""The share by which tolerances grow in a fully worn picture."""
_MAX_RATIO = 0.85
"""The best template's distance must be below this share of that of the next template whose shape also fits."""
_SURE_RATIO = 0.6
"""Above this share, the glyph is searched for nearby too. A raised cell that is off its place resembles a flat one."""
_FAINT = 8.0
"""The standard deviation, out of 255, below which a mark or a colour counts as absent."""
_MIN_INK = 0.35
"""A glyph needs more than this share of its template's contrast. A fainter one is only a ghost image."""
_MIN_COLOUR = 0.2
"""The share of its template's colour that a glyph needs. JPEG leaves little more of it in thin dark strokes."""
_MAX_MISFIT = 0.45
"""The share of the middle's variance that a glyph's shape may leave unexplained."""
_RIVAL_RATIO = 2.2
"""A glyph's misfit may be this many times that of another glyph's shape. A 5 in the colour of a 6 is not a 6."""
_STRANGER_RATIO = 1.3
"""The same ratio against a glyph that is not among the labels. A B in the colour of an 8 is not an 8."""
_BLOB_RATIO = 1.15
"""The same ratio against the best plain blob. A thin 1 is nearly a box."""
_MISFIT_EPSILON = 0.01
"""Misfits closer than this count as equal, as for two glyphs that differ only in colour."""
_MAX_BLOB_MISFIT = 0.1
"""A template that a blob fits with a smaller misfit is itself a blob, so it need not beat the blobs."""


class _Template:
    """The variants of one label's glyph: each style, at every blur and every shift."""

    def __init__(self, image: Image, styles: int) -> None:
        shifts = (-0.7 * _MAX_SHIFT, 0, 0.7 * _MAX_SHIFT)
        inner = (_SIDE - 2 * _MAX_SHIFT,) * 2
        centres = [((_SIDE - 1) / 2 + dx, (_SIDE - 1) / 2 + dy) for dx in shifts for dy in shifts]
        drawn = np.hsplit(resize(decode(image), _SIDE * styles, _SIDE), styles)
        softened = [_soften(style, blur) for style in drawn for blur in _BLURS]
        self._variants = np.array([cv2.getRectSubPix(each, inner, centre) for each in softened for centre in centres])
        self._means, self._centred = _centre(self._variants)
        self._variances = np.maximum(self._centred.var(1), 1e-6)
        self.shapes = _shapes(self._variants)
        first = softened[0][None, _MAX_SHIFT:-_MAX_SHIFT, _MAX_SHIFT:-_MAX_SHIFT]
        self.own = first[0]
        self._ink = float(_ink(first)[0])
        self.is_blank = self._ink < _FAINT
        self._is_blob = bool(_misfits(_middles(first), _blobs())[0] < _MAX_BLOB_MISFIT)

    def distances(self, means: Pixels, centred: Pixels, variances: Pixels) -> Pixels:
        """Return the distance from each region to each variant, at the brightness and contrast that suit it best."""
        offsets, covariances = means[:, None] - self._means, centred @ self._centred.T / centred.shape[1]
        gains = np.clip(covariances / self._variances, *_CONTRASTS)
        fitted = variances[:, None] - 2 * gains * covariances + gains**2 * self._variances
        plain = variances[:, None] - 2 * covariances + self._variances + offsets**2
        squared = np.maximum(fitted + _TIE_BREAK * (plain - fitted), 0)
        return np.where(np.abs(offsets) < _MAX_OFFSET, np.sqrt(squared), np.inf)

    def is_shown(self, regions: Pixels, nearest: Pixels, misfits: Pixels, wear: float) -> Pixels:
        """Return whether each region really shows this glyph, given its nearest variant and its misfit in shape."""
        variants = self._variants[nearest]
        if self.is_blank:
            variances = self._variances[nearest]
            covariances = (_centre(regions)[1] * self._centred[nearest]).mean(1)
            has_border = (variances < _FAINT**2) | (covariances > _CONTRASTS[0] * variances)
            return np.asarray(has_border & (_ink(regions - variants) < _FAINT * (1 + _WEAR_TOLERANCE * wear)))
        has_shape = self._is_blob or misfits < _BLOB_RATIO * _misfits(_middles(regions), _blobs())
        ours, theirs = (pixels - pixels.mean(3, keepdims=True) for pixels in (regions, variants))
        shared, colour = (ours * theirs).mean((1, 2, 3)), theirs.var((1, 2, 3))
        has_colour = (colour < _FAINT**2) | (shared > _MIN_COLOUR * colour)
        return np.asarray(has_shape & has_colour & (_ink(regions) > _MIN_INK * self._ink))


def read_glyphs(probe: Glyphs, frame: Aligned) -> dict[str, str | None]:
    """Return the label at each path, or None where the region is out of the frame or shows no template clearly."""
    labels = list(probe.templates)
    templates = _prepare(tuple(probe.templates.values()), probe.styles)
    boxes = list(probe.regions.values())
    visible = np.array([frame.in_view[y : y + down, x : x + across].mean() > 0.85 for x, y, across, down in boxes])
    regions = np.stack([_patch(frame.pixels, box) for box in boxes])
    nearest, ratios, wear = _match(regions, templates, probe.strangers)
    if len(doubtful := np.flatnonzero(visible & (ratios > _SURE_RATIO))):
        found = (_found_nearby(frame.pixels, boxes[index], templates) for index in doubtful)
        regions = np.stack([_patch(frame.pixels, box) for box in found])
        nearer, new_ratios, _ = _match(regions, templates, probe.strangers, wear)
        nearest[doubtful] = np.where(new_ratios < ratios[doubtful], nearer, nearest[doubtful])
        ratios[doubtful] = np.minimum(new_ratios, ratios[doubtful])
    is_clear = ratios < _MAX_RATIO
    readings = (labels[index] if clear else None for index, clear in zip(nearest, is_clear & visible, strict=True))
    return dict(zip(probe.regions, readings, strict=True))


def _patch(pixels: Pixels, box: Box) -> Pixels:
    left, top, width, height = box
    small = resize(pixels[top : top + height, left : left + width], _SIDE, _SIDE)
    return _soften(small, _BLURS[0])[_MAX_SHIFT:-_MAX_SHIFT, _MAX_SHIFT:-_MAX_SHIFT]


def _found_nearby(pixels: Pixels, box: Box, templates: list[_Template]) -> Box:
    """Return the nearby box in which any template fits best. Generators bend lines, which no homography undoes."""
    left, top, width, height = box
    across, down = (round(side * _SEARCH_SHIFT / _SIDE) for side in (width, height))
    if min(left - across, top - down, pixels.shape[1] - left - width - across, len(pixels) - top - height - down) < 0:
        return box
    around = pixels[top - down : top + height + down, left - across : left + width + across]
    around = _soften(resize(around, _SIDE + 2 * _SEARCH_SHIFT, _SIDE + 2 * _SEARCH_SHIFT), _BLURS[0])[
        _MAX_SHIFT:-_MAX_SHIFT, _MAX_SHIFT:-_MAX_SHIFT
    ]
    places = sliding_window_view(around, templates[0].own.shape).reshape(-1, templates[0].own.size)
    centred, own = _centre(places)[1], _centre(np.stack([template.own for template in templates]))[1]
    # A plain distance would favour the faintest template wherever the picture is blurred.
    likeness = centred @ own.T / (np.outer(*(np.linalg.norm(each, axis=1) for each in (centred, own))) + 1e-6)
    y, x = divmod(int(likeness.max(1).argmax()), 2 * _SEARCH_SHIFT + 1)
    return left + round((x / _SEARCH_SHIFT - 1) * across), top + round((y / _SEARCH_SHIFT - 1) * down), width, height


def _match(
    regions: Pixels, templates: list[_Template], strangers: Image | None, wear: float | None = None
) -> tuple[Pixels, Pixels, float]:
    """Return each region's nearest template, a ratio for it, and the wear of the whole picture.

    The ratio is of the distances to that template and to the next. It is infinite if the glyph is not shown.
    """
    means, centred = _centre(regions)
    variances = centred.var(1)
    by_variant = np.stack([template.distances(means, centred, variances) for template in templates])
    middles = _middles(regions)
    misfits = np.stack([_misfits(middles, template.shapes) for template in templates])
    could_be = misfits < np.minimum(_MAX_MISFIT, _RIVAL_RATIO * misfits.min(0) + _MISFIT_EPSILON)
    could_be[[template.is_blank for template in templates]] = True
    distances = by_variant.min(2)
    if any(template.is_blank for template in templates):  # A blank that is tinted in a glyph's colour is still a blank.
        distances[np.outer([not template.is_blank for template in templates], _ink(regions) < _FAINT / 2)] = np.inf
    nearest, best = distances.argmin(0), distances.min(0)
    wear = float(np.clip(np.median(best) / _CLEAN_DISTANCE - 1, 0, 1)) if wear is None else wear
    is_nearest = np.arange(len(templates))[:, None] == nearest
    second = np.where(could_be & ~is_nearest, distances, np.inf).min(0)
    is_clear = (
        (could_be & is_nearest).any(0)
        & (best < _MAX_DISTANCE * (1 + _WEAR_TOLERANCE * wear))
        & (best < _MAX_RATIO * second)
    )
    for index in np.unique(nearest[is_clear]):
        chosen = is_clear & (nearest == index)
        variants = by_variant[index, chosen].argmin(1)
        is_clear[chosen] = templates[index].is_shown(regions[chosen], variants, misfits[index, chosen], wear)
        if strangers and not templates[index].is_blank:
            rivals = _misfits(middles[chosen], _strangers(strangers))
            is_clear[chosen] &= misfits[index, chosen] < _STRANGER_RATIO * rivals + _MISFIT_EPSILON
    return nearest, np.divide(best, second, out=np.full_like(best, np.inf), where=is_clear), wear


@lru_cache(maxsize=32)
def _prepare(templates: tuple[Image, ...], styles: int) -> list[_Template]:
    return [_Template(image, styles) for image in templates]


@lru_cache(maxsize=4)
def _strangers(image: Image) -> Pixels:
    return _Template(image, image.width // image.height).shapes


@cache
def _blobs() -> Pixels:
    """Return the shapes of filled ellipses and boxes, of many sizes and in many places."""
    steps = (np.arange(4 * _SIDE) + 0.5) / (4 * _SIDE) - 0.5
    places, radii = np.linspace(-0.08, 0.08, 5), np.linspace(0.12, 0.4, 6)
    blobs = []
    for x, y, across, down, power in product(places, places, radii, radii, (2, 16)):
        inside = ((steps - x) / across) ** power + ((steps[:, None] - y) / down) ** power < 1
        blobs.append(_soften(resize(inside.astype(np.float32), _SIDE, _SIDE), _BLURS[0]))
    pixels = np.array(blobs)[:, _MAX_SHIFT:-_MAX_SHIFT, _MAX_SHIFT:-_MAX_SHIFT, None]
    return _shapes(pixels[_ink(pixels) > 0.05])  # The largest blobs fill the middle, so they have no shape in it.


def _shapes(pixels: Pixels) -> Pixels:
    """Return the shape of each middle without its colours, as a unit vector of how much ink lies where."""
    return np.ascontiguousarray(np.linalg.svd(_middles(pixels), full_matrices=False).U[..., 0])


def _misfits(middles: Pixels, shapes: Pixels) -> Pixels:
    """Return the share of each middle's variance that the best shape, in any two colours, leaves unexplained."""
    along = np.tensordot(middles, shapes, (1, 1))
    return np.asarray(1 - (along**2).sum(1).max(1) / np.maximum((middles**2).sum((1, 2)), 1e-6))


def _ink(pixels: Pixels) -> Pixels:
    return np.asarray(_middles(pixels).std((1, 2)))


def _middles(pixels: Pixels) -> Pixels:
    """Return the middle of each picture as a list of pixels, minus their mean colour."""
    middles = pixels[:, _RIM:-_RIM, _RIM:-_RIM].reshape(len(pixels), -1, pixels.shape[3])
    return np.asarray(middles - np.einsum("npc->nc", middles)[:, None] / middles.shape[1])


def _centre(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Return each picture's mean brightness, and its values minus that mean."""
    flat = pixels.reshape(len(pixels), -1)
    means = flat.mean(1)
    return means, flat - means[:, None]


def _soften(pixels: Pixels, blur: float) -> Pixels:
    return cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), blur)
