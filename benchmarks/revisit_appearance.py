"""CPU time of PSNR and SSIM on a 481-frame clip at 832 × 480, against scikit-image on the same pairs.

Both sides read their frames from the same decoded spool; decoding is timed apart.
"""

import time

import cv2
import numpy as np
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from dualexam.core import CameraPath, Lens, Pose
from dualexam.media import images, video
from dualexam.tracks.memory.revisit.rollout import Decoding, Piece, Rollout
from dualexam.tracks.memory.revisit.similarity import DecodedClip
from dualexam.tracks.memory.revisit.similarity.appearance import appearance

rng = np.random.default_rng(0)
wall = cv2.resize(rng.integers(0, 256, (60, 230, 3), np.uint8), (1840, 480), interpolation=cv2.INTER_CUBIC)
clip = video.encode((wall[:, 4 * min(frame, 480 - frame) :][:, :832] for frame in range(481)), 16, 20)
camera = CameraPath(lens=Lens.of(832, 480), poses=(Pose(), Pose(position=(7.2, 0, 0)), Pose()))
piece = Piece(shown=clip, cameras=(camera,), ends=(480,))

with Decoding(Rollout(start=images.encode(wall[:, :832]), pieces=(piece,), planned_frames=481)) as decoding:
    began = time.process_time()
    pairs = [pair for own in decoding.mined.pairs.values() for pair in own]
    footage = DecodedClip(decoding.frames({frame for pair in pairs for frame in pair}), decoding.poses, camera.lens)
    decoded = time.process_time()
    ours = [(each["psnr"], each["ssim"]) for each in appearance(footage, pairs)]
    measured = time.process_time()
    theirs = [
        (min(peak_signal_noise_ratio(a, b), 100), structural_similarity(a, b, channel_axis=2))
        for a, b in ((footage.frames[first], footage.frames[last]) for first, last in pairs)
    ]
    decode, own, other = decoded - began, measured - decoded, time.process_time() - measured

print(f"{len(pairs)} pairs: ours {own:.2f} s, scikit-image {other:.2f} s, a share of {own / other:.3f}")
print(f"with decoding ({decode:.2f} s) on our side only: {(own + decode) / other:.3f}")
print("largest difference: PSNR {:.1e} dB, SSIM {:.1e}".format(*np.abs(np.subtract(ours, theirs)).max(0)))
