"""The revisit suite's block of a spec, its options in a config, and its sets of metrics."""

from typing import Any, Literal, NamedTuple, Self, get_args

from pydantic import (
    Field,
    PositiveFloat,
    PositiveInt,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from dualexam.core import CameraPath, Environment, ExamOptions, Frozen, Spec
from dualexam.core.errors import unknown
from dualexam.core.spec import PhotoBox, RegionName

Family = Literal["appearance", "scene identity", "object identity", "local geometry", "persistent state"]
FAMILIES: tuple[Family, ...] = get_args(Family)
MetricSet = Literal["light", "full"]
Network = Literal["dinov2-small", "dinov2", "lpips", "boq", "mutualvpr", "grounding-dino", "sam2", "clip", "lightglue"]
JUDGE = "judge"
USUAL_DEPTH = 7.0
"""The distance in metres to the near part of a usual scene. The paper's tolerances for poses suit it."""


class Metric(NamedTuple):
    """How one metric is computed, and the family in which it is averaged."""

    family: Family
    measure: str
    """The name of the computation that gives it. Metrics that come from the same work share one."""
    networks: tuple[Network, ...] = ()


_DETECTION_NETWORKS: tuple[Network, ...] = ("grounding-dino", "sam2", "dinov2", "clip")
METRICS = {
    "psnr": Metric("appearance", "appearance"),
    "ssim": Metric("appearance", "appearance"),
    "lpips": Metric("appearance", "lpips", ("lpips",)),
    "dinov2-small": Metric("scene identity", "dinov2-small", ("dinov2-small",)),
    "dinov2": Metric("scene identity", "dinov2", ("dinov2",)),
    "boq": Metric("scene identity", "boq", ("boq",)),
    "mutualvpr": Metric("scene identity", "mutualvpr", ("mutualvpr",)),
    "objects": Metric("object identity", "landmarks"),
    "patches": Metric("object identity", "patches"),
    "object-appearance": Metric("object identity", "detections", _DETECTION_NETWORKS),
    "object-semantics": Metric("object identity", "detections", _DETECTION_NETWORKS),
    "orb-matches": Metric("local geometry", "orb"),
    "orb-inliers": Metric("local geometry", "orb"),
    "lightglue-matches": Metric("local geometry", "lightglue", ("lightglue",)),
    "lightglue-inliers": Metric("local geometry", "lightglue", ("lightglue",)),
    "state": Metric("persistent state", "landmarks"),
    JUDGE: Metric("persistent state", JUDGE),
}
_FULL_SET = (
    *("psnr", "ssim", "lpips", "dinov2", "boq", "mutualvpr", "object-appearance", "object-semantics"),
    *("lightglue-matches", "lightglue-inliers", JUDGE),
)


def metrics_of(chosen: MetricSet, *, has_landmarks: bool, has_judge: bool) -> tuple[str, ...]:
    """Return all the metrics that a set asks for, whether or not each can be measured."""
    if chosen == "full":
        return _FULL_SET
    objects, state = "objects" if has_landmarks else "patches", "state" if has_landmarks and not has_judge else JUDGE
    return "psnr", "ssim", "dinov2-small", objects, "orb-matches", "orb-inliers", state


def gated_name(metric: str) -> str:
    """Return the name of the values that the gated NMR uses for a metric, where they are not the published ones."""
    return f"{metric}/gated"


class RevisitBlock(Frozen):
    """A spec's `revisit`."""

    depth: PositiveFloat | None = Field(
        default=None,
        description="The distance to the nearest quarter of the view. Without it, distances are not checked.",
    )
    moving: dict[RegionName, PhotoBox] = Field(
        default={},
        exclude_if=lambda moving: not moving,
        description="The things that are asked to move, each as [left, top, width, height] in the first frame.",
    )
    camera: CameraPath | None = Field(
        default=None,
        description="The poses of a video that was made elsewhere. `--videos` sets it.",
    )
    directions_only: SkipJsonSchema[bool] = Field(default=False, exclude_if=lambda only: not only)
    """Whether those poses come from keys and a mouse, which give no distance and no angle."""

    @model_serializer(mode="wrap")
    def _hashed_without_the_usual_depth(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """Leave the usual depth out of a case's hash. Stored cases that gave none hold it, and keep their hashes."""
        is_left_out = info.exclude_defaults and self.depth == USUAL_DEPTH
        return {key: value for key, value in dump(self).items() if key != "depth" or not is_left_out}

    def fault(self, spec: Spec, environment: type[Environment]) -> str | None:
        """Return why the block does not fit the rest of its spec, or None if it does."""
        steps = spec.script if isinstance(spec.script, tuple) else ()
        if self.camera and (not spec.photo or len(steps) != 1):
            return "`camera` is for a photo with a script of one step"
        if spec.photo and not self.camera and not any(step.camera for step in steps):
            return "the script never moves the camera. Give its steps a `camera`, such as {yaw: 60}, then {yaw: -60}"
        return None


class MetricOptions(Frozen):
    """A config's `revisit`."""

    metrics: MetricSet = Field(
        default="light", description="The set of metrics. Scores of the two sets are never pooled."
    )
    weights: dict[Network, str] = Field(
        default={}, description="For each network, a name on the Hugging Face Hub or a folder."
    )
    without: tuple[str, ...] = Field(default=(), description="Metrics to leave out. They are reported as missing.")
    sample: PositiveInt | None = Field(
        default=None, description="The number of pairs of each type in the published NMR, except for PSNR and SSIM."
    )
    """By default, `light` takes 16 pairs and `full` takes all."""
    device: str = Field(default="auto", description="The device for the networks, such as cpu, cuda:1 or mps.")
    loaded: SkipJsonSchema[dict[Network, str]] = {}
    """The hash of each network's weights. This and `missing` are found out when a run is prepared."""
    missing: SkipJsonSchema[dict[str, str]] = {}
    """The reason why each missing metric cannot be measured."""
    without_poses: SkipJsonSchema[bool] = Field(default=False, exclude_if=lambda without: not without)
    """Whether the camera's path is estimated from the pixels. This too is found out when a run is prepared."""

    @model_validator(mode="after")
    def _names_metrics(self) -> Self:
        if unknown_names := [name for name in self.without if name not in METRICS]:
            raise ValueError(unknown("metric", unknown_names[0], METRICS))
        return self

    @property
    def pairs(self) -> int | None:
        """The most pairs of each type for all metrics but PSNR and SSIM, or None for no limit."""
        return self.sample or (16 if self.metrics == "light" else None)


class RevisitOptions(ExamOptions):
    """The keys in a config that the revisit suite takes."""

    revisit: MetricOptions = MetricOptions()
    """The metrics and their networks."""


class RevisitSpec(Spec):
    """A spec of the revisit suite."""

    revisit: RevisitBlock

    @property
    def photo_is_output(self) -> bool:
        """Whether the spec is for a video that was made elsewhere, with its own poses and its own first frame."""
        return self.revisit.camera is not None

    @property
    def has_poses(self) -> bool:
        """Whether the camera's path is commanded, and need not be estimated from the pixels."""
        return self.revisit.camera is None or len(self.revisit.camera.poses) > 1
