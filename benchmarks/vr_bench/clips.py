"""VR-Bench's clips with their labels, as specs on a picture of your own would see them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dualexam.core import Clip, Reference, View
from dualexam.core.probes import Objects
from dualexam.loading.yaml_file import read_yaml
from dualexam.media import video


@dataclass(frozen=True)
class Labelled:
    name: str
    clip: Clip
    view: View
    reference: Reference
    labels: dict


def labelled(folder: Path, level: str) -> Iterator[Labelled]:
    """Yield the clips of one level. The start picture of a puzzle is the first frame of its `wanr1` clip."""
    for puzzle, entry in read_yaml(Path(__file__).with_name(f"{level}.yaml")).data.items():
        (start,) = video.frames_at(video.read_clip(folder / puzzle / level / "wanr1.mp4"), [0])
        objects = Objects(boxes=entry["objects"], zones=entry["zones"])
        view = View(scenery=start, moving=tuple(objects.boxes.values()), probes=(), objects=objects)
        for model, labels in entry["clips"].items():
            clip = video.read_clip(folder / puzzle / level / f"{model}.mp4")
            yield Labelled(f"{puzzle}/{model}", clip, view, Reference(frame=start, is_gradual=True), labels)
