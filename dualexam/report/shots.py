"""One step of a generated clip, as a video that any browser plays and that says nothing of its maker."""

from ..core import Clip
from ..core.shots import Shot
from ..media import video


def playable(shot: Shot) -> Clip:
    times = video.timestamps(shot.clip)[shot.first : shot.last + 1]
    fps = (len(times) - 1) / (times[-1] - times[0]) if times and times[-1] > times[0] else 1.0
    frames = video.pixels_between(shot.clip, shot.first, shot.last)
    return video.encode((pixels[: len(pixels) // 2 * 2, : pixels.shape[1] // 2 * 2] for pixels in frames), fps)
