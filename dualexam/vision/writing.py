"""The text probe, which reads the one line of text in a region.

The place is known, so only RapidOCR's recogniser is used, straight from the weights in its wheel. Nothing is detected,
rotated or downloaded. Each column gives its likeliest character, and no word list is used.
"""

import os
import string
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from ..core import InputError, Writing
from ..core.errors import install_hint
from ..core.probes import Box
from ..media.images import Pixels
from .align import Aligned

_WEIGHTS = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
"""The height in pixels of the lines that the recogniser takes."""
_MIN_SHARE_IN_VIEW = 0.85
_MIN_INK = 50.0
"""A region is empty if its strongest mark differs from its background by less than this, out of 255."""
_MAX_SHIFT = 0.2
"""A line is looked for up to this share of its region's height away."""
_EDGE = 2
"""The pixels at a region's edge that should be free of ink."""
_SHIFT_COST = 0.5
"""A region moves by a pixel only if that takes more than this many inked pixels off its edge."""
_LOST_INK_COST = 0.4
"""The cost of an inked pixel that a move leaves outside the region. One on its edge costs 1."""
_CARET_HEIGHT_SHARE = 0.7
"""An unbroken upright stroke of this share of the region's height is a caret or a border. No letter is as tall."""
_STROKE_UNEVENNESS = 1.5
"""The factor by which such a stroke may be darker in places than at its faintest."""
_NEAR = np.ones((1, 3), np.uint8)
_MARGIN = 10
"""The pixels kept on each side of the ink, at the recogniser's height."""
_STRETCH = 1.3
"""Lines are widened by this much, which gives narrow letters a column of their own."""
_BLURS = (1.0, 1.5, 2.1)
"""The blurs of a true line that a shown one is compared with, in pixels. The shown line itself gets the first."""
_MAX_STROKE_DIFFERENCE = 0.2
"""Two lines are the same if they differ nowhere by this share of the darkest ink. A full stop differs by more."""
_MIN_PROBABILITY = 0.3
"""A line with a character less likely than this is unreadable."""
_MIN_TRUE_PROBABILITY = 0.05
"""A doubtful letter of a text, but never of a number, is taken for the true one if that has this probability."""
_WORD_GAP = 14
"""A gap of more pixels than this, at the recogniser's size, is wider than the gaps within a word."""
_MIN_SPACE_PROBABILITY = 0.01
_ALPHABET = ["", " ", *string.ascii_lowercase, *string.digits, *string.punctuation]
_FIRST_LETTER = _ALPHABET.index("a")
_AS_DIGITS = {"o": "0", "l": "1", "i": "1", "|": "1"}
"""With no word around them, these shapes cannot be told from digits."""
_NON_DIGIT_WEIGHT = 0.03
"""The weight of other characters in a number. A smudged 8 is then not read as a B, but a clear B still is."""


def missing() -> list[str]:
    """Return what this machine lacks for reading text, with the command that installs it."""
    if _weights() and find_spec("onnxruntime"):
        return []
    return [f"reading text needs rapidocr and onnxruntime. {install_hint('web')}"]


def read_writing(probe: Writing, frame: Aligned, true: Pixels | None = None) -> str | int | None:
    """Return the text or the number in a region, or None if it is out of view or unreadable.

    An empty region reads as "". A number's region that holds anything but digits reads as that text. If the region has
    the very strokes that it has in the `true` frame, those are read in its place: they are sharper, and most lines stay
    the same from step to step, so their reading is already known.
    """
    left, top, width, height = probe.region
    rows, columns = slice(top, top + height), slice(left, left + width)
    if frame.in_view[rows, columns].mean() < _MIN_SHARE_IN_VIEW:
        return None
    ink = _ink(_around_the_line(frame.pixels, probe.region))
    if ink.max() < _MIN_INK:
        return ""
    sharp = np.zeros_like(ink) if true is None else _ink(true[rows, columns])
    marks = _read(_line(sharp if _has_same_strokes(ink, sharp) else ink).tobytes(), probe.form)
    rivals = np.sort(marks[:, _FIRST_LETTER:])[:, -2]
    if probe.form == "text" and sharp.max() >= _MIN_INK and rivals.max() >= _MIN_TRUE_PROBABILITY:
        marks = _settled(marks, _read(_line(sharp).tobytes(), probe.form))
    text = _text(marks)
    return int(text) if text and probe.form == "number" and text.isdigit() else text


class _Recogniser:
    """RapidOCR's recognition network, restricted to lower-case ASCII characters."""

    def __init__(self) -> None:
        if problems := missing():
            raise InputError(problems[0], code="missing_dependency")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Otherwise it reports its use over the network.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(_weights()), options, providers=["CPUExecutionProvider"])
        listed = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        classes = [each.lower() for each in ("", *listed, " ")]
        self._known = [index for index, each in enumerate(classes) if each in _ALPHABET]
        known = [classes[index] for index in self._known]
        self._merging = {
            form: np.equal.outer([same.get(each, each) for each in known], _ALPHABET).astype(np.float32)
            for form, same in (("text", {}), ("number", _AS_DIGITS))
        }

    def read(self, line: Pixels, form: str) -> Pixels:
        """Return, for each mark in a line, the probability of each character of the alphabet."""
        (scores,) = self._session.run(None, {"x": np.tile(line, (1, 3, 1, 1))})
        probabilities = scores[0][:, self._known] @ self._merging[form]
        if form == "number":
            weighed = probabilities * [1.0 if each.isdigit() or not each else _NON_DIGIT_WEIGHT for each in _ALPHABET]
            probabilities = weighed * (probabilities.sum(1) / weighed.sum(1).clip(1e-9))[:, None]
        else:
            probabilities = _spaced(probabilities, line)
        runs = groupby(probabilities, lambda column: int(column.argmax()))
        return np.array([max(run, key=np.max) for _, run in runs])


def _text(marks: Pixels) -> str | None:
    """Return the text that a line's marks spell, or None if it is unreadable."""
    text = " ".join("".join(_ALPHABET[index] for index in marks.argmax(1)).removesuffix("|").split())
    return text if text and marks.max(1).min() >= _MIN_PROBABILITY else None


def _settled(marks: Pixels, true: Pixels) -> Pixels:
    """Return the true line's marks if every letter may be the true one. Blur makes an i and an l look alike."""
    shown, due = (each[each.argmax(1) >= _FIRST_LETTER] for each in (marks, true))
    has_same_words = [len(word) for word in (_text(marks) or "").split()] == list(map(len, (_text(true) or "").split()))
    if has_same_words and len(shown) == len(due) > 0:
        return true if shown[np.arange(len(due)), due.argmax(1)].min() >= _MIN_TRUE_PROBABILITY else marks
    return marks


def _around_the_line(pixels: Pixels, region: Box) -> Pixels:
    """Return a region's pixels, moved a little if its edge would cut through ink. Generators bend straight lines."""
    left, top, width, height = region
    room = min(left, top, pixels.shape[1] - left - width, len(pixels) - top - height)
    if (reach := min(round(_MAX_SHIFT * height), room)) <= 0:
        return pixels[top : top + height, left : left + width]
    wider = pixels[top - reach : top + height + reach, left - reach : left + width + reach]
    grey = cv2.cvtColor(wider, cv2.COLOR_RGB2GRAY).astype(np.float32)
    is_inked = (np.abs(grey - np.median(grey)) > _MIN_INK / 2).astype(np.float32)
    edge = np.ones((height, width), np.float32)
    edge[_EDGE:-_EDGE, _EDGE:-_EDGE] = 0
    if not np.vdot(is_inked[reach:-reach, reach:-reach], edge):
        return pixels[top : top + height, left : left + width]
    shifts = np.abs(np.arange(-reach, reach + 1))
    cut = cv2.matchTemplate(is_inked, edge, cv2.TM_CCORR) + _SHIFT_COST * (shifts[:, None] + shifts)
    own = np.pad(is_inked[reach:-reach, reach:-reach], reach)
    kept = cv2.matchTemplate(own, np.ones_like(edge), cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(cut - _LOST_INK_COST * kept)[2]
    return wider[y : y + height, x : x + width]


def _ink(pixels: Pixels) -> Pixels:
    """Return how much darker or lighter each pixel is than the background, without carets and borders."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    apart = grey - np.median(grey)
    ink = np.maximum(apart if apart.max() > -apart.min() else -apart, 0)
    height, width = ink.shape
    for shape in ((round(_CARET_HEIGHT_SHARE * height) | 1, 1), (1, width | 1)):
        # Widen the ink first, because resampling makes a thin line alternate between two columns.
        lines = cv2.morphologyEx(cv2.dilate(ink, _NEAR), cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        ink = np.maximum(ink - _STROKE_UNEVENNESS * lines, 0)
    return np.asarray(ink)


def _has_same_strokes(ink: Pixels, true: Pixels) -> bool:
    """Return whether a line is the true one in every part, but for a shift, some blur and its contrast."""
    if true.max() < _MIN_INK:
        return False
    ours, theirs = (np.flatnonzero(each.max(0) > each.max() / 2) for each in (ink, true))
    if abs(np.ptp(ours) - np.ptp(theirs)) > 2 * _BLURS[0]:
        return False
    (inked,) = np.nonzero(np.maximum(ink, true).max(0) > _MAX_STROKE_DIFFERENCE * ink.max() / 2)
    columns = slice(max(inked[0] - _MARGIN, 0), inked[-1] + _MARGIN)
    shown, true = cv2.GaussianBlur(ink[:, columns], (0, 0), _BLURS[0]), true[:, columns]
    offset = np.subtract(_centre_of_ink(shown), _centre_of_ink(cv2.GaussianBlur(true, (0, 0), _BLURS[0])))
    moved = cv2.warpAffine(true, np.column_stack([np.eye(2), offset]), true.shape[::-1])
    for blur in _BLURS:
        soft = cv2.GaussianBlur(moved, (0, 0), blur)
        fitted = soft * float(np.vdot(soft, shown) / (np.vdot(soft, soft) + 1))
        if np.abs(shown - fitted).max() < _MAX_STROKE_DIFFERENCE * shown.max():
            return True
    return False


def _centre_of_ink(ink: Pixels) -> tuple[float, float]:
    moments = cv2.moments(ink * ink)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def _line(ink: Pixels) -> Pixels:
    """Return the trimmed line as the recogniser takes it, from -1 for ink to 1 for paper."""
    scale = _HEIGHT / len(ink)
    ink = cv2.resize(ink, (max(1, round(ink.shape[1] * scale * _STRETCH)), _HEIGHT), interpolation=cv2.INTER_CUBIC)
    ink = np.clip(ink / ink.max(), 0, 1)
    (inked,) = np.nonzero(ink.max(0) > 0.3)
    padded = np.pad(ink, ((0, 0), (_MARGIN, _MARGIN)))
    return np.asarray(1 - 2 * padded[:, inked[0] : inked[-1] + 1 + 2 * _MARGIN], np.float32)


def _spaced(probabilities: Pixels, line: Pixels) -> Pixels:
    """Add the spaces that the recogniser misses between blurred words.

    Where the ink has a wide gap, a small probability of a space is enough.
    """
    (inked,) = np.nonzero(line.min(0) < 0.2)
    probabilities, per_pixel = probabilities.copy(), len(probabilities) / line.shape[1]
    for gap in np.flatnonzero(np.diff(inked) > _WORD_GAP):
        within = probabilities[int(inked[gap] * per_pixel) : int(inked[gap + 1] * per_pixel) + 1]
        likeliest = within[within[:, 1].argmax()]
        if likeliest.argmax() == 0 and likeliest[1] > _MIN_SPACE_PROBABILITY:
            likeliest[:2] = 0, likeliest[:2].sum()
    return probabilities


@lru_cache(maxsize=256)
def _read(line: bytes, form: str) -> Pixels:
    return _recogniser().read(np.frombuffer(line, np.float32).reshape(_HEIGHT, -1), form)


@cache
def _recogniser() -> _Recogniser:
    return _Recogniser()


def _weights() -> Path | None:
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / _WEIGHTS if package and package.origin else None
    return path if path and path.exists() else None
