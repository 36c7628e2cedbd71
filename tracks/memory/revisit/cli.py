"""The command `dualexam memory revisit`."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups
from dualexam.cli.output import watching

_VIDEOS_HELP = "Score videos that you have: one, a folder of them, or <PATH>/<trajectory>/0001.mp4."
_POSES_HELP = (
    "Their poses, or a folder with a file for each trajectory or video: JSON, .npy, RealEstate10K, TUM, COLMAP, "
    "nerfstudio, ViPE, or keyboard.npy. Without it, the camera's path is estimated from the pixels."
)
_CONVENTION_HELP = "The poses' axes and direction. By default the format's own, or else opencv-c2w."
_MOVING_HELP = "A thing that was asked to move, with its box in the first frame, in pixels."
_MOVING_FORM = "NAME=LEFT,TOP,WIDTH,HEIGHT"
_WEIGHTS_HELP = "A network's name on the Hub or its folder, such as lpips=weights/lpips."
ConventionOption = Literal["opencv-c2w", "opencv-w2c", "opengl-c2w", "opengl-w2c"]


@with_option_groups
def revisit(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    videos: Annotated[Path | None, Option(metavar="PATH", help=_VIDEOS_HELP)] = None,
    poses: Annotated[list[Path] | None, Option(metavar="FILE", help=_POSES_HELP)] = None,
    convention: Annotated[ConventionOption | None, Option(help=_CONVENTION_HELP)] = None,
    fov: Annotated[
        float | None,
        Option(
            metavar="DEGREES",
            min=5,
            max=170,
            help="The videos' horizontal field of view. The default is the poses' lens, or else 70.",
        ),
    ] = None,
    depth: Annotated[
        float | None,
        Option(metavar="N", min=0.001, help="The distance to the nearest quarter of the view, in the poses' units."),
    ] = None,
    moving: Annotated[list[str] | None, Option(metavar=_MOVING_FORM, help=_MOVING_HELP)] = None,
    metrics: Annotated[Literal["light", "full"] | None, Option(help="The metric set. By default light.")] = None,
    weights: Annotated[list[str] | None, Option(metavar="NETWORK=SOURCE", help=_WEIGHTS_HELP)] = None,
    without: Annotated[list[str] | None, Option(metavar="METRIC", help="Leave a metric out.")] = None,
    *,
    shared: RunOptions,
) -> int:
    """Does a place look the same when the camera comes back to it?

    With no generator named, the controls reference, forgetful, frozen and backward run side by side.
    """
    if videos and (names or shared.selecting.spec or shared.selecting.suite or export_inputs):
        raise BadParameter("it takes no --generator, --spec, --suite or --export-inputs", param_hint="--videos")
    if not videos and (poses or fov or moving):
        raise BadParameter("--poses, --fov and --moving describe videos, so they need --videos")
    if not poses and (convention or depth):
        raise BadParameter("--convention and --depth describe poses, so they need --poses")
    boxes = _boxes(moving or [])
    if not all("=" in each for each in weights or ()):
        raise BadParameter("expected NETWORK=SOURCE", param_hint="--weights")
    selection = shared.selecting.on("revisit", scenario)
    if export_inputs:
        return export_inputs_of(selection, export_inputs, shared)
    chosen = {"metrics": metrics, "weights": dict(each.split("=", 1) for each in weights or ()), "without": without}
    options = {"revisit": {key: value for key, value in chosen.items() if value}}
    request = shared.request(selection, names, options=options)
    if videos:
        from .videos import for_videos

        with watching():
            request = for_videos(request, videos, poses or (), convention, fov, depth, boxes)
    return run_exam(request, shared)


def _boxes(written: list[str]) -> dict[str, tuple[int, int, int, int]]:
    """Return the box of each `--moving` by its name. Raises `BadParameter` if one is malformed or named twice."""
    boxes = {}
    for each in written:
        if not (found := re.fullmatch(r"([^=]+)=(\d{1,6}), ?(\d{1,6}), ?([1-9]\d{0,5}), ?([1-9]\d{0,5})", each)):
            message = f"expected {_MOVING_FORM} in whole pixels, such as cat=40,120,200,150, and got {each!r}"
            raise BadParameter(message, param_hint="--moving")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", found[1]):
            message = f"{found[1]!r} must begin with a letter, and have only letters, digits, - and _"
            raise BadParameter(message, param_hint="--moving")
        if found[1] in boxes:
            raise BadParameter(f"{found[1]} is named twice", param_hint="--moving")
        boxes[found[1]] = int(found[2]), int(found[3]), int(found[4]), int(found[5])
    return boxes


COMMANDS = {"memory revisit": revisit}
