"""The networks' loading and scoring, on tiny ones with random weights."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers as t
from gradings import make_older
from panorama import save, save_poses, turning, view
from safetensors.torch import save_file

from dualexam.core.plugins import exam_entry
from dualexam.tracks.memory.revisit import weights
from dualexam.tracks.memory.revisit.similarity import DecodedClip, detections
from dualexam.tracks.memory.revisit.similarity.lightglue import LightGlue
from dualexam.tracks.memory.revisit.similarity.networks import Lpips
from dualexam.tracks.memory.revisit.spec import MetricOptions
from dualexam.tracks.memory.revisit.spool import Spool

SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}


def alexnet():
    n = torch.nn
    return n.Sequential(
        *(
            n.Conv2d(3, 4, 11, 4, 2),
            n.ReLU(),
            n.MaxPool2d(3, 2),
            n.Conv2d(4, 4, 5, padding=2),
            n.ReLU(),
            n.MaxPool2d(3, 2),
        ),
        *(layer for _ in range(3) for layer in (n.Conv2d(4, 4, 3, padding=1), n.ReLU())),
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("weights")
    torch.manual_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "."]
    words += (exam_entry("revisit").folder / "prompts/things.txt").read_text().split()
    text = SMALL | {"intermediate_size": 16}
    swin = t.SwinConfig(embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, window_size=2, out_indices=[2, 3, 4])
    hiera = {
        "hidden_size": 8,
        "embed_dim_per_stage": [8, 16, 32, 64],
        "blocks_per_stage": [1] * 4,
        "image_size": [128] * 2,
    }
    vision = {"backbone_channel_list": [64, 32, 16, 8], "backbone_feature_sizes": [[32, 32], [16, 16], [8, 8]]}
    point = {"encoder_hidden_sizes": [4] * 4, "decoder_hidden_size": 8, "descriptor_decoder_dim": 16}
    models = {
        "dinov2": t.Dinov2Model(t.Dinov2Config(**SMALL, patch_size=56)),
        "clip": t.CLIPModel(
            t.CLIPConfig(text_config=text | {"vocab_size": 8}, vision_config=text | {"image_size": 32})
        ),
        "grounding-dino": t.GroundingDinoForObjectDetection(
            t.GroundingDinoConfig(
                backbone_config=swin,
                text_config=t.BertConfig(**text, vocab_size=len(words)),
                d_model=32,
                num_queries=4,
                encoder_layers=1,
                decoder_layers=2,
                encoder_ffn_dim=32,
                decoder_ffn_dim=32,
            )
        ),
        "sam2": t.Sam2Model(
            t.Sam2Config(
                vision_config=t.Sam2VisionConfig(
                    backbone_config=t.Sam2HieraDetConfig(**hiera), fpn_hidden_size=32, **vision
                ),
                prompt_encoder_config={"hidden_size": 32, "image_size": 128},
                mask_decoder_config={"hidden_size": 32, "mlp_dim": 32, "iou_head_hidden_dim": 32},
            )
        ),
        "lightglue": t.LightGlueForKeypointMatching(
            t.LightGlueConfig(
                keypoint_detector_config=t.SuperPointConfig(**point, initializer_range=0.4),
                descriptor_dim=16,
                num_hidden_layers=2,
                filter_threshold=0.0,
                initializer_range=0.2,
            )
        ),
    }
    for name, model in models.items():
        model.save_pretrained(root / name)
    t.BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(root / "grounding-dino")
    for name in ("lpips", "boq", "mutualvpr"):
        (root / name).mkdir()
    torch.save({f"features.{key}": value for key, value in alexnet().state_dict().items()}, root / "lpips/alexnet.pth")
    save_file(
        {f"lin{layer}.model.1.weight": torch.rand(1, 4, 1, 1) for layer in range(5)}, root / "lpips/a.safetensors"
    )
    program = torch.export.export(torch.nn.Conv2d(3, 2, 8, 8), (torch.zeros(4, 3, 32, 48),))
    for name in ("boq", "mutualvpr"):
        torch.export.save(program, root / name / "model.pt2")
    return root


@pytest.fixture
def footage():
    with Spool() as frames:
        frames[0], frames[1] = view(0), view(5)
        yield DecodedClip(frames, None, None)


def test_the_full_set_loads_from_folders_and_only_a_run_loads_it(folder, dualexam, write, monkeypatch):
    monkeypatch.setattr(detections, "_SHORT_SIDE", 128)
    save("a.mp4", turning())
    chosen = {"metrics": "full", "sample": 2, "weights": {each.name: str(each) for each in folder.iterdir()}}
    given = ["--videos", "a.mp4", "--poses", save_poses("poses.json"), "--config", write("c.yaml", {"revisit": chosen})]
    run = dualexam("memory", "revisit", *given, "--json").run
    details = run["episodes"][0]["details"]
    assert len(details["metrics"]) == 10
    assert details["missing"] == ["judge"]
    assert run["group"][:11] == "video/full-"
    gains = details["metrics"]
    assert all(gains[name]["mg"] > 0 for name in ("lpips", "dinov2", "boq", "mutualvpr", "lightglue-matches"))
    assert all(0 < gains[name]["revisit"] <= 1 for name in ("object-appearance", "object-semantics"))
    assert len(run["provenance"]["options"]["revisit"]["loaded"]) == 8

    monkeypatch.setattr(weights, "_ready", {})
    dualexam("audit", "export", "latest", "--out", "bundle")
    assert dualexam("audit", "verify", "bundle").status == 0 and weights._ready == {}


def test_rescoring_an_older_run_needs_the_weights_that_it_was_made_with(folder, dualexam, monkeypatch):
    save("a.mp4", turning()[::2])
    shutil.copytree(folder / "dinov2", "own")
    run = dualexam("memory", "revisit", "--videos", "a.mp4", "--weights", "dinov2-small=./own", "--json").run
    make_older(run["id"])
    with closing(sqlite3.connect("results/dualexam.db")) as database, database:
        database.execute("DELETE FROM reading")
    monkeypatch.setattr(weights, "_ready", {})
    Path("own/notes.txt").write_text("These are other weights now.")
    refused = dualexam("rescore", "latest")
    assert refused.status == 2 and "needs the weights of dinov2-small" in refused.err
    Path("own/notes.txt").unlink()
    assert dualexam("rescore", "latest", "--json").run["episodes"] == run["episodes"]


def test_absent_weights_are_missing_and_wrong_ones_are_refused(folder, dualexam):
    save("a.mp4", turning())
    given = ["memory", "revisit", "--videos", "a.mp4", "--poses", save_poses("poses.json"), "--json"]
    others = ("dinov2", "object-appearance", "object-semantics", "lightglue-matches", "lightglue-inliers")
    run = dualexam(*given, "--metrics", "full", *(word for name in others for word in ("--without", name))).run
    assert list(run["episodes"][0]["details"]["metrics"]) == ["psnr", "ssim"]
    assert any("lpips (appearance) is missing, so the Overall is partial" in note for note in run["notes"])
    done = dualexam(*given, "--weights", f"dinov2-small={folder / 'lightglue'}")
    assert done.status == 2 and "does not hold the weights of dinov2-small" in done.err


@pytest.mark.parametrize(
    ("offered", "taken"),
    [(["model.safetensors", "pytorch_model.bin"], "model.safetensors"), (["pytorch_model.bin"], "pytorch_model.bin")],
)
def test_older_weights_are_fetched_only_where_there_are_no_newer(monkeypatch, tmp_path, offered, taken):
    def download(name, allow_patterns):
        for file in huggingface_hub.utils.filter_repo_objects([*offered, "tf_model.h5"], allow_patterns=allow_patterns):
            (tmp_path / file).touch()
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert [file.name for file in weights._folder.__wrapped__("some/network").iterdir()] == [taken]


def test_lpips_follows_its_definition(folder, footage):
    from safetensors.torch import load_file

    net, lines = alexnet(), load_file(folder / "lpips/a.safetensors")
    net.load_state_dict({key[9:]: value for key, value in torch.load(Path(folder, "lpips/alexnet.pth")).items()})
    pixels = torch.tensor(np.stack([view(0), view(5)])) / 127.5 - 1
    pixels = ((pixels - torch.tensor([-0.030, -0.088, -0.188])) / torch.tensor([0.458, 0.448, 0.450])).permute(
        0, 3, 1, 2
    )
    expected = 0.0
    for layer, end in enumerate((2, 5, 8, 10, 12)):
        ours, theirs = torch.nn.functional.normalize(net[:end](pixels).detach(), eps=1e-10)
        expected += torch.conv2d((ours - theirs) ** 2, lines[f"lin{layer}.model.1.weight"]).mean().item()
    assert Lpips(folder / "lpips", "cpu")(footage, [(0, 1)]) == [{"lpips": pytest.approx(-expected, rel=1e-3)}]


def test_lightglue_on_kept_keypoints_matches_as_its_own_forward_does(folder, footage):
    model = t.LightGlueForKeypointMatching.from_pretrained(folder / "lightglue").eval()
    grey = torch.tensor(np.stack([view(0), view(5)]) / 255 @ (0.299, 0.587, 0.114)).float()
    found = model(grey[None, :, None].expand(-1, -1, 3, -1, -1))
    expected = ((found.matches[0, 0] >= 0) & found.mask[0, 0].bool()).sum() / found.mask[0].sum(1).min()
    (values,) = LightGlue(folder / "lightglue", "cpu")(footage, [(0, 1)])
    assert values["lightglue-matches"] == pytest.approx(float(expected)) and expected > 0


def test_a_frame_s_things_are_all_found_again_in_that_frame(folder, footage, monkeypatch):
    monkeypatch.setattr(detections, "_SHORT_SIDE", 128)
    options = MetricOptions(weights={each.name: str(each) for each in folder.iterdir()})
    measure = weights.measure_for("object-appearance", weights.prepared(options, ["object-appearance"]))
    same, other = (values["object-appearance"] for values in measure(footage, [(0, 0), (0, 1)]))
    assert same == pytest.approx(1) and other < same


def test_an_anchor_is_found_once_among_its_own_kind_or_scores_nothing():
    def thing(word, look, confidence=0.6):
        return detections.Detection(detections.Corners(word, confidence, ()), np.array(look), np.array(look))

    ours, theirs = [thing(1, (1, 0)), thing(1, (1, 0)), thing(2, (1, 0))], [thing(1, (0, 1)), thing(3, (1, 0))]
    assert detections.found_again(ours, theirs) == pytest.approx(
        {"object-appearance": 0.5 / 3, "object-semantics": (0.3 + 0.25) / 3}
    )
