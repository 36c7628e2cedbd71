"""The command `dualexam memory revisit`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import BadParameter, Option

from dualexam.cli import options as o
from dualexam.cli.exam import RunOptions, export_inputs_of, run_exam
from dualexam.cli.options import with_option_groups

_VIDEOS_HELP = "Score videos that you have: one, a folder of them, or <PATH>/<trajectory>/0001.mp4."
_POSES_HELP = "Their poses, as JSON or .npy; or a folder with a file for each trajectory or video."
_WEIGHTS_HELP = "A network's name on the Hub or its folder, such as lpips=weights/lpips."
ConventionOption = Literal["opencv-c2w", "opencv-w2c", "opengl-c2w", "opengl-w2c"]


@with_option_groups
def revisit(
    names: o.Generators = None,
    scenario: o.Scenarios = None,
    export_inputs: o.ExportInputs = None,
    videos: Annotated[Path | None, Option(metavar="PATH", help=_VIDEOS_HELP)] = None,
    poses: Annotated[list[Path] | None, Option(metavar="FILE", help=_POSES_HELP)] = None,
    convention: Annotated[
        ConventionOption | None, Option(help="The poses' axes and direction. By default opencv-c2w.")
    ] = None,
    fov: Annotated[float | None, Option(metavar="DEGREES", min=5, max=170, help="Across the videos' frames.")] = None,
    depth: Annotated[float | None, Option(metavar="N", min=0.001, help="To what is near, in the poses' units.")] = None,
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
    if bool(videos) != bool(poses) or (not videos and (convention or fov or depth)):
        raise BadParameter("--videos and --poses go together; --convention, --fov and --depth describe them")
    if not all("=" in each for each in weights or ()):
        raise BadParameter("expected NETWORK=SOURCE", param_hint="--weights")
    selection = shared.selecting.on("revisit", scenario)
    if export_inputs:
        return export_inputs_of(selection, export_inputs, shared)
    chosen = {"metrics": metrics, "weights": dict(each.split("=", 1) for each in weights or ()), "without": without}
    options = {"revisit": {key: value for key, value in chosen.items() if value}}
    request = shared.request(selection, names, options=options)
    if videos and poses:
        from dualexam.cli.progress import watching

        from .videos import for_videos

        with watching():
            request = for_videos(request, videos, poses, convention or "opencv-c2w", fov, depth)
    return run_exam(request, shared)


COMMANDS = {"memory revisit": revisit}
