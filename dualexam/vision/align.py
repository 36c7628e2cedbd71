"""Aligns a generated frame with the true scenery, using only the parts that do not move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from ..core.probes import Box
from ..media.images import Pixels, largest_channel, resize
from .tone import Tone, fit_tone

MAX_DRIFT = 0.3
"""A frame that has moved further than this share of its width has left the viewpoint."""
_WORKING_PIXELS = 100_000
"""Frames are aligned and compared at about this size, where blur and compression matter little."""
_MIN_MATCHES = 10
_MAX_CORNER_ERROR = 3.0
"""The distance that a corner may lie from where the fitted warp puts it, in pixels at the working size."""
_GOOD_QUALITY = 0.7
"""A fit of this quality ends the search."""
_FAIR_QUALITY = 0.45
"""So does a fit of this quality, if other evidence confirms it. Large things hide much of some scenes."""
_SAME_WARP = 0.012
"""A fit is confirmed if it is within this share of the frame of a plain framing, or of what another search found."""
_CONVINCING_MATCHES = 30
"""It is also confirmed if this many matched features agree on it, and they are most of the matches."""
_TRACKING_REACH = 0.02
"""The share of the frame's width over which corners are tracked reliably."""
_MIN_QUALITY = 0.27
"""If no fit reaches this quality, the scene is lost."""
_MIN_TRACKED_STRUCTURE = 0.3
"""The share of the scenery's structure that keeps a placement from the previous frame valid, even at a low quality."""
_MIN_SHARED = 0.15
"""The share of the static scenery that must be in the frame."""
_MIN_CONTRAST = 5.0
"""A patch with less contrast than this, in grey levels, has no structure to compare."""
_ZOOMS = np.geomspace(0.7, 2.6, 17)
_CLEAN_COLOUR = 3.5
"""The most colour noise that ordinary compression leaves, out of 255."""
_CLEAN_GRAIN = 1.2
"""The most grain that ordinary compression leaves on smooth surfaces, out of 255."""
_BLACK = 16
_BORDER_PIXELS = 8
"""Parallax may bring a black border this far into the scenery, in pixels at half the working size."""


@dataclass(frozen=True)
class Placement:
    """The position of the scenery in a frame."""

    warp: Pixels
    """The homography from the scenery to the frame, with both as unit squares."""
    picture: tuple[float, float, float, float]
    """The frame without the bars of a letterbox: left, top, right and bottom, as shares."""
    drift: float
    """The mean distance by which the warp moves the scenery's corners, as a share of its width."""
    quality: float = 0.0
    """The share of the scenery's structure and shading that the frame has in this placement, from 0 to 1."""
    structure: float = 0.0
    """The share of the scenery's structure alone that the frame has, from 0 to 1."""

    @property
    def stored_warp(self) -> tuple[float, ...]:
        """The homography as readings store it: rounded, and row by row."""
        return tuple(self.warp.round(4).ravel().tolist())

    def lay(self, frame: Pixels, width: int, height: int) -> Pixels:
        """Return the frame in the scenery's geometry, at this size."""
        warp = self._in_pixels(frame.shape, width, height)
        # Shrink a much larger frame first, or fine detail would alias.
        if (shrinks := float(np.sqrt(abs(np.linalg.det(warp[:2, :2]))))) > 1.7:
            frame = shrink(frame, round(frame.shape[1] / shrinks), round(frame.shape[0] / shrinks))
            warp = self._in_pixels(frame.shape, width, height)
        return _warped(frame, warp, width, height)

    def in_view(self, width: int, height: int) -> Pixels:
        """Return a mask of the scenery that is true where the frame has pixels."""
        left, top, right, bottom = self.picture
        corners = np.array([[left, top, 1], [right, top, 1], [right, bottom, 1], [left, bottom, 1]])
        corners = corners @ np.linalg.inv(self.warp).T
        points = corners[:, :2] / np.maximum(corners[:, 2:] * np.sign(corners[:, 2].sum()), 1e-3) * (width, height)
        mask = np.zeros((height, width), np.uint8)
        cv2.fillConvexPoly(mask, np.clip(points - 0.5, -20_000, 20_000).round().astype(np.int32), 1)
        return mask.view(bool)

    def warp_to(self, other: "Placement", width: int, height: int) -> Pixels:
        """Return the warp from a frame that is laid in this placement to the same frame laid in another."""
        unit = _from_unit(width, height)
        return np.asarray(unit @ np.linalg.inv(other.warp) @ self.warp @ np.linalg.inv(unit))

    def _in_pixels(self, shape: Sequence[int], width: int, height: int) -> Pixels:
        return np.asarray(_from_unit(shape[1], shape[0]) @ self.warp @ np.linalg.inv(_from_unit(width, height)))


class _Guess(NamedTuple):
    """A rough placement."""

    placement: Placement
    is_searched: bool
    is_convincing: bool = False


class Aligned:
    """A frame in the scenery's geometry and colours."""

    def __init__(self, frame: Pixels, scenery: "Scenery", placement: Placement, tone: Tone | None = None) -> None:
        """Align a frame. If no `tone` is given, one is fitted to the static scenery."""
        self._frame, self.scenery, self.placement = frame, scenery, placement
        laid = placement.lay(frame, *scenery.size)
        self.small_in_view = placement.in_view(*scenery.size)
        self.tone = tone or scenery.tone_of(laid, self.small_in_view)
        self.small = self.tone(laid)
        """The aligned frame at the working size."""

    @cached_property
    def pixels(self) -> Pixels:
        """The aligned frame at the scenery's own size."""
        return self.align_other(self._frame, self.scenery.width, self.scenery.height)

    @cached_property
    def in_view(self) -> Pixels:
        """A mask that is true where the generated frame has pixels."""
        return self.placement.in_view(self.scenery.width, self.scenery.height)

    @cached_property
    def colour_noise(self) -> float:
        """The median distance of the frame's chroma from the scenery's, out of 255."""
        ours, theirs = (
            cv2.cvtColor(each[::6, ::6].copy(), cv2.COLOR_RGB2YCrCb) for each in (self.small, self.scenery.small)
        )
        return float(np.median(cv2.absdiff(ours, theirs)[..., 1:].sum(2) * self.small_in_view[::6, ::6]))

    @cached_property
    def coarseness(self) -> float:
        """The factor, from 1 to 4, by which artefacts raise the size of the smallest detail that can be seen."""
        if self.colour_noise <= _CLEAN_COLOUR:
            return 1.0
        pictures = self.small, self.scenery.small
        shown, true = (largest_channel(cv2.absdiff(each, cv2.blur(each, (5, 5)))) for each in pictures)
        shown, true = (each[self.small_in_view] for each in (shown, cv2.blur(true, (7, 7))))
        is_smooth = true <= np.median(true)
        grain = np.minimum(shown[is_smooth], 12).mean() - true[is_smooth].mean()
        return float(np.clip(min(self.colour_noise / _CLEAN_COLOUR, grain / _CLEAN_GRAIN), 1, 2) ** 2)

    def align_other(self, frame: Pixels, width: int, height: int) -> Pixels:
        """Return another frame of the same clip at this size, with this frame's placement and tone."""
        return self.tone(self.placement.lay(frame, width, height))


class Scenery:
    """The static part of a true frame, with its features found once."""

    def __init__(self, pixels: Pixels, moving: Sequence[Box]) -> None:
        self.pixels, (self.height, self.width) = pixels, pixels.shape[:2]
        self.scale = (_WORKING_PIXELS / (self.width * self.height)) ** 0.5
        self.size = max(64, round(self.width * self.scale / 8) * 8), max(64, round(self.height * self.scale / 8) * 8)
        """The working size, as width and height."""
        self.small = resize(pixels, *self.size)
        is_moving = self.mask_of(moving) > 0
        self._static = cv2.erode((~is_moving).view(np.uint8), np.ones((7, 7), np.uint8))
        # The moving regions are blanked, so that no descriptor or tracking window can depend on what they showed.
        self._grey = cv2.cvtColor(self.small, cv2.COLOR_RGB2GRAY)
        self._grey[is_moving] = np.median(self._grey[is_moving]) if is_moving.any() else 0
        self._relief = relief(self._grey)
        self._corners = cv2.goodFeaturesToTrack(self._grey, 130, 0.01, 9, mask=self._static)
        self._coarse = _Coarse(self._grey)
        self._coarse_static = self._static[::2, ::2] > 0
        self._has_bars = _inside_bars(self.small) != (0, 0, 1, 1)

    def mask_of(self, boxes: Sequence[Box]) -> Pixels:
        """Return a mask at the working size that is 255 in these boxes of the true frame."""
        mask = np.zeros(self.size[::-1], np.uint8)
        across, down = self.size[0] / self.width, self.size[1] / self.height
        for left, top, width, height in boxes:
            rows = slice(max(int(top * down), 0), max(round((top + height) * down), 0))
            mask[rows, max(int(left * across), 0) : max(round((left + width) * across), 0)] = 255
        return mask

    def align(self, frame: Pixels) -> Aligned | None:
        """Return the frame aligned with the scenery, or None if the scene is lost."""
        placement = self.place(frame)
        return Aligned(frame, self, placement) if placement else None

    def place(self, frame: Pixels, before: Placement | None = None) -> Placement | None:
        """Return where the scenery lies in a frame, or None if it is lost. The placement `before` is tried first."""
        if min(frame.shape[:2]) < 16:
            return None
        grey, best, followed = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), None, None
        framings = list(self._framings(grey))
        for guess, is_searched, is_convincing in self._guesses(grey, framings, before):
            found = self._refined(grey, guess, framings, is_searched)
            followed = found if guess is before else followed
            is_tracked = found and found.warp is not guess.warp  # A guess that stayed as it was cannot confirm itself.
            agrees = _are_alike(found, best) if is_searched else is_tracked and _are_alike(found, guess)
            is_confirmed = is_convincing or agrees
            if found and (best is None or _placement_score(found) > _placement_score(best)):
                best = found
            # Two searches may agree on a large move that fits only one part, so that must be a good fit.
            is_near = best and best.drift <= MAX_DRIFT / 2
            enough = _FAIR_QUALITY if is_confirmed and is_near and _are_alike(found, best) else _GOOD_QUALITY
            if best and (_placement_score(best) >= enough or (guess is before and best.quality > 0.9 * guess.quality)):
                break
        # A large move needs a better fit, because one of the many large moves will fit a little by chance.
        if best and best.quality >= _MIN_QUALITY + 0.5 * max(best.drift - MAX_DRIFT / 2, 0):
            return best
        # Scenery that is gradually repainted has changed, but it is not lost while its lines can still be tracked.
        return followed if followed and followed.structure >= _MIN_TRACKED_STRUCTURE else None

    def tone_of(self, laid: Pixels, in_view: Pixels) -> Tone:
        """Fit the tone of a frame that has been laid over the scenery at the working size."""
        ours, theirs = (cv2.blur(each, (5, 5))[2::4, 2::4] for each in (self.small, laid))
        inner = cv2.erode(in_view.view(np.uint8), np.ones((7, 7), np.uint8))
        seen = cv2.bitwise_and(inner, self._static)[2::4, 2::4] > 0
        seen |= not seen.any()
        return fit_tone(theirs[seen], ours[seen])

    def _guesses(self, grey: Pixels, framings: Sequence[Placement], before: Placement | None) -> Iterator[_Guess]:
        """Yield rough placements from the cheapest to the costliest."""
        if before:
            yield _Guess(before, is_searched=True)
        yield from (_Guess(framing, is_searched=False) for framing in framings)
        for search in (self._by_features, self._by_zoom):
            for framing in framings:
                yield from search(grey, framing)

    def _framings(self, grey: Pixels) -> Iterator[Placement]:
        """Yield the ways in which a frame may hold the scenery: stretched, or else cropped or padded to its shape."""
        picture = _inside_bars(grey)
        if self._has_bars and abs(int(grey[0, 0]) - int(self._grey[0, 0])) < 2 * _BLACK:
            picture = 0, 0, 1, 1  # These are the scenery's own plain margins, in which anything may show.
        left, top, right, bottom = (0, 0, 1, 1) if self._has_bars else picture
        wider = (right - left) * grey.shape[1] / ((bottom - top) * grey.shape[0]) * self.height / self.width
        spans = [(1.0, 1.0)]
        if 1.02 < max(wider, 1 / wider) < 5:
            cropped, padded = ((1.0, wider), (1 / wider, 1.0))[:: 1 if wider > 1 else -1]
            spans += [cropped, padded]
        for across, down in spans:
            width, height = (right - left) * across, (bottom - top) * down
            warp = np.array(
                [[width, 0, (left + right - width) / 2], [0, height, (top + bottom - height) / 2], [0, 0, 1]]
            )
            yield Placement(warp, picture, 0.0)

    def _moved(self, start: Placement, correction: Pixels) -> Placement:
        """Apply a correction, which is in pixels at the working size."""
        unit = _from_unit(*self.size)
        move = np.linalg.inv(unit) @ correction @ unit
        warp = start.warp @ move
        return Placement(warp / warp[2, 2], start.picture, start.drift)

    def _refined(
        self, grey: Pixels, guess: Placement, framings: Sequence[Placement], is_searched: bool
    ) -> Placement | None:
        """Return a guess refined by tracking, with its drift and quality. A poor guess from no search gives None."""
        laid = guess.lay(grey, *self.size)
        if not is_searched and self._similarity(laid, guess)[0] < 0.5:
            return None
        for _ in range(2):  # Tracking loses many corners over a long way, so a fit that moved far is tracked again.
            if (correction := self._tracked(laid, guess)) is None:
                break
            before, guess = guess, self._moved(guess, correction)
            laid = guess.lay(grey, *self.size)
            if self._drift(guess, before) < _TRACKING_REACH:
                break
        shading, structure = self._similarity(laid, guess)
        drift = min(self._drift(guess, framing) for framing in framings)
        return Placement(guess.warp, guess.picture, drift, max(shading, 0) * structure, structure)

    def _drift(self, placement: Placement, framing: Placement) -> float:
        corners = np.array([[[0, 0], [1, 0], [1, 1], [0, 1]]], np.float64)
        moved = cv2.perspectiveTransform(corners, np.linalg.inv(framing.warp) @ placement.warp) - corners
        return float(np.linalg.norm(moved * (1, self.height / self.width), axis=2).mean())

    def _similarity(self, laid: Pixels, placement: Placement) -> tuple[float, float]:
        """Return the correlation of the shading, and the share of the scenery's structure that the frame has."""
        coarse = _Coarse(laid)
        # A move may uncover a black border, which is no part of the picture.
        is_border = (coarse.grey < _BLACK) & (self._coarse.grey > 3 * _BLACK)
        seen = placement.in_view(*coarse.grey.shape[::-1]) & self._coarse_static
        if (seen & ~is_border).sum() < max(_MIN_MATCHES, _MIN_SHARED * self._coarse_static.sum()):
            return 0.0, 0.0
        near_border = cv2.dilate(is_border.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
        near_border[_BORDER_PIXELS:-_BORDER_PIXELS, _BORDER_PIXELS:-_BORDER_PIXELS] = False
        return self._coarse.similarity(coarse, seen & ~near_border)

    def _tracked(self, laid: Pixels, guess: Placement) -> Pixels | None:
        """Follow the scenery's corners into the frame, and return the warp that most of them agree on."""
        if self._corners is None:
            return None
        columns, rows = self._corners[:, 0].astype(int).T
        corners = self._corners[guess.in_view(*self.size)[rows, columns]]
        if len(corners) < 3:
            return None
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            self._relief, relief(laid), corners, corners.copy(), None, None, (13, 13), 2, (3, 12, 0.05)
        )
        here, there = corners[found.ravel() == 1], moved[found.ravel() == 1]
        if len(here) >= 4 * _MIN_MATCHES:
            warp, inliers = cv2.findHomography(here, there, cv2.RANSAC, _MAX_CORNER_ERROR, maxIters=200)
            if warp is not None and inliers.sum() >= max(3 * _MIN_MATCHES, 0.4 * len(here)) and self._is_mild(warp):
                return np.asarray(warp)
        if len(here) < 3:
            return None
        fit = cv2.estimateAffine2D if len(here) >= _MIN_MATCHES else cv2.estimateAffinePartial2D
        affine, inliers = fit(here, there, ransacReprojThreshold=_MAX_CORNER_ERROR, maxIters=200)
        if affine is None or inliers.sum() < max(3, 0.3 * len(here)):
            return None
        warp = np.vstack([affine, [0, 0, 1]])
        return warp if self._is_mild(warp) else None

    def _is_mild(self, correction: Pixels) -> bool:
        corners = np.array([[[0, 0], [1, 0], [1, 1], [0, 1]]], np.float64) * self.size
        return bool(np.abs(cv2.perspectiveTransform(corners, correction) - corners).max() < 0.2 * max(self.size))

    @cached_property
    def _features(self) -> tuple[Pixels, Pixels | None]:
        return _features(self._grey, self._static, 400)

    def _by_features(self, grey: Pixels, framing: Placement) -> Iterator[_Guess]:
        """Match features, which finds the scenery however far it has moved."""
        ours, known = self._features
        if known is None:
            return
        # The whole frame is searched, at the scale that this framing gives it.
        width, height = (round(side / span) for side, span in zip(self.size, np.diag(framing.warp), strict=False))
        if not 32 <= min(width, height) <= max(width, height) <= 4 * max(self.size):
            return
        theirs, found = _features(shrink(grey, width, height), None, 700)
        if found is None or len(found) < _MIN_MATCHES:
            return
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(known, found, k=2)
        good = [best for best, second in pairs if best.distance < 0.85 * second.distance]
        if len(good) < _MIN_MATCHES:
            return
        here, there = ours[[match.queryIdx for match in good]], theirs[[match.trainIdx for match in good]]
        # An affine fit holds up where the matches are bunched, and one without shear where they are few too.
        for fit in (cv2.estimateAffine2D, cv2.estimateAffinePartial2D):
            affine, inliers = fit(here, there, ransacReprojThreshold=_MAX_CORNER_ERROR)
            if affine is None or inliers.sum() < _MIN_MATCHES or not 0.1 < np.linalg.det(affine[:, :2]) < 10:
                continue
            if affine[0, 0] > abs(affine[1, 0]) and affine[1, 1] > abs(affine[0, 1]):  # It must be upright.
                to_frame = np.linalg.inv(_from_unit(width, height)) @ np.vstack([affine, [0, 0, 1]])
                moved = self._moved(framing, _from_unit(*self.size) @ np.linalg.inv(framing.warp) @ to_frame)
                is_convincing = inliers.sum() >= max(_CONVINCING_MATCHES, len(good) / 2)
                yield _Guess(moved, is_searched=True, is_convincing=is_convincing)

    def _by_zoom(self, grey: Pixels, framing: Placement) -> Iterator[_Guess]:
        """Try every zoom and shift, for scenery that is too plain or repeats too much for features."""
        width, height = (side // 4 for side in self.size)
        laid, margin = framing.lay(grey, width, height), max(width, height) // 4
        padded = np.pad(resize(self._grey, width, height), margin, "edge")
        found = []
        for zoom in _ZOOMS:
            part = resize(laid, max(4, round(width / zoom)), max(4, round(height / zoom)))
            if part.shape[0] <= padded.shape[0] and part.shape[1] <= padded.shape[1] and part.std() > 1:
                _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(padded, part, cv2.TM_CCOEFF_NORMED))
                across, down = width / part.shape[1], height / part.shape[0]
                warp = [[across, 0, -4 * across * (x - margin)], [0, down, -4 * down * (y - margin)], [0, 0, 1]]
                found.append((score - 0.05 * abs(np.log(zoom)), warp))
        likeliest = (np.array(warp) for score, warp in sorted(found, reverse=True)[:2] if score > 0.45)
        yield from (_Guess(self._moved(framing, warp), is_searched=True) for warp in likeliest)


class _Coarse:
    """A grey picture at half the working size, and the structure in it."""

    def __init__(self, grey: Pixels) -> None:
        self.grey = resize(grey, grey.shape[1] // 2, grey.shape[0] // 2)
        soft = cv2.GaussianBlur(self.grey.astype(np.float32), (0, 0), 1.0)
        self._detail = soft - cv2.blur(soft, (9, 9))
        self._energy = cv2.blur(self._detail**2, (11, 11))

    def similarity(self, other: "_Coarse", seen: Pixels) -> tuple[float, float]:
        """Return the correlation of the shading, and the share of this picture's structure that the other has."""
        ours, theirs = self.grey[seen].astype(np.float32), other.grey[seen].astype(np.float32)
        if ours.std() < _MIN_CONTRAST:  # Plain scenery counts as present as long as most of the frame is equally plain.
            return 1.0, float((np.abs(theirs - np.median(theirs)) < 3 * _MIN_CONTRAST).mean())
        shading = float(((ours - ours.mean()) * (theirs - theirs.mean())).mean() / ours.std() / max(theirs.std(), 1))
        shared = cv2.blur(self._detail * other._detail, (11, 11))[seen]
        is_alike = shared > 0.5 * np.sqrt(self._energy[seen] * (other._energy[seen] + 0.5) + 1e-6)
        weights = np.clip(self._energy[seen] / _MIN_CONTRAST**2, 0, 1)
        return shading, float(weights @ is_alike / weights.sum()) if weights.sum() > 20 else 1.0


def relief(grey: Pixels) -> Pixels:
    """Return a picture's edges at an even contrast, so that tracking depends on neither light nor colour."""
    detail = cv2.subtract(grey, cv2.blur(grey, (15, 15)), dtype=cv2.CV_32F)
    return cv2.add(cv2.divide(detail, cv2.blur(np.abs(detail), (15, 15)) + 4, scale=50), 128, dtype=cv2.CV_8U)


def shrink(pixels: Pixels, width: int, height: int) -> Pixels:
    """Resize quickly: by halves, which OpenCV does several times faster than other factors, and then linearly."""
    while pixels.shape[1] >= 1.7 * width and pixels.shape[0] >= 1.7 * height:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(pixels, (max(width, 1), max(height, 1)), interpolation=cv2.INTER_LINEAR)


def _are_alike(one: Placement | None, other: Placement | None) -> bool:
    return bool(one and other and np.abs(one.warp - other.warp).max() < _SAME_WARP)


def _placement_score(placement: Placement) -> float:
    """Return a score for ranking placements. Of two that fit about equally well, the one that moves less wins."""
    return placement.quality - 0.15 * min(placement.drift, 1)


def _from_unit(width: int, height: int) -> Pixels:
    return np.array([[width, 0, -0.5], [0, height, -0.5], [0, 0, 1]])


def _warped(pixels: Pixels, warp: Pixels, width: int, height: int) -> Pixels:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(pixels, warp, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _inside_bars(frame: Pixels) -> tuple[float, float, float, float]:
    """Return the picture without a letterbox: bars of one plain colour, as wide on one side as on the other."""
    bars = []
    for lines in (frame[::8].swapaxes(0, 1), frame[:, ::8]):
        reach = len(lines) // 3
        outer = np.concatenate([lines[:reach], lines[: -reach - 1 : -1]], axis=1).astype(np.int16)
        is_bar = np.abs(outer - outer[0, 0]).reshape(reach, -1).max(1) < _BLACK * 0.6
        bars.append((reach if is_bar.all() else int(is_bar.argmin())) / len(lines))
    return bars[0], bars[1], 1 - bars[0], 1 - bars[1]


def _features(grey: Pixels, mask: Pixels | None, count: int) -> tuple[Pixels, Pixels | None]:
    orb = cv2.ORB.create(count, nlevels=4, edgeThreshold=16, patchSize=21, fastThreshold=12)
    keypoints, descriptors = orb.detectAndCompute(grey, mask)
    return np.array([point.pt for point in keypoints], np.float32).reshape(-1, 2), descriptors
