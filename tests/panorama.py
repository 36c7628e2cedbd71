"""Videos of a camera that turns in a painted world, with the poses that they were made from."""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from dualexam.core import Abilities, Generation, Pose
from dualexam.media import images, video
from dualexam.media.poses import Track

WIDTH, HEIGHT, FOCAL = 208, 120, 150.0
K = [[FOCAL, 0, WIDTH / 2], [0, FOCAL, HEIGHT / 2], [0, 0, 1]]
OUT_AND_BACK = np.interp(np.arange(41), (0, 20, 40), (0, 60, 0))


@cache
def world(seed):
    """Four pixels to a degree."""
    rng = np.random.default_rng(seed)
    tone = rng.integers(40, 215, 3)
    wall = np.full((240, 1440, 3), tone, np.uint8)
    for x, y, width, height in rng.integers((0, 0, 5, 5), (1440, 240, 30, 30), (900, 4)).tolist():
        cv2.rectangle(wall, (x, y), (x + width, y + height), (tone + rng.integers(-90, 90, 3)).tolist(), -1)
    light = 45 * np.sin(np.arange(1440)[:, None] / 90 + 2 * seed)  # So that near views are more alike than far.
    return (wall + light).clip(0, 255).astype(np.uint8)


def view(yaw, moment=0, seed=0):
    """A ball bobs in front of the camera."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] - np.reshape((HEIGHT / 2, WIDTH / 2), (2, 1, 1))
    across, down = 720 + 4 * (yaw + np.degrees(np.arctan(x / FOCAL))), 120 + 229 * y / np.hypot(x, FOCAL)
    pixels = cv2.remap(
        world(seed), across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
    )
    return cv2.circle(pixels, (20, 10 + 2 * moment % 100), 4, (255, 255, 255), -1)


def turning(yaws=OUT_AND_BACK):
    return [view(yaw, moment) for moment, yaw in enumerate(yaws)]


def save(name, frames):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(video.encode(frames, 16).read())


def save_poses(name, yaws=OUT_AND_BACK):
    poses = {str(at): {"extrinsic": Pose.turned(yaw).matrix.tolist(), "K": K} for at, yaw in enumerate(yaws)}
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(poses))
    return name


class Chained:
    """It draws clips of a second, each from where the one before ended."""

    abilities = Abilities(modality="video", span="step", inputs={"poses"}, clip_seconds=1)

    def open(self, start):
        self.moment = 0
        return self

    def generate(self, cues):
        poses = Track.of([cues[0].camera], [8]).poses
        self.moment += 8
        frames = [view(np.degrees(np.arcsin(pose[0, 2])), self.moment + at) for at, pose in enumerate(poses)]
        is_video = self.abilities.modality == "video"
        return Generation(clip=video.encode(frames, 8) if is_video else images.encode(frames[-1]))


class Stills(Chained):
    abilities = Abilities(modality="image", inputs={"poses"})
