"""Real pipelines, built from tiny configs with random weights, saved, and loaded as a user's would be."""

import functools
import json
import shutil
from types import SimpleNamespace

import diffusers
import numpy as np
import pytest
import torch
import transformers
from rooms import records, room, turn
from tokenizers import Tokenizer, models, pre_tokenizers

import dualexam as api
from dualexam.core import Cue, Start
from dualexam.core.record import Generated
from dualexam.media import images
from dualexam.providers.generators.diffusers import DiffusersGenerator, DiffusersSettings
from dualexam.store import Store

CASE = "minesweeper/numbers/01"
pytestmark = [pytest.mark.xdist_group("torch"), pytest.mark.usefixtures("reuse_frame_readings")]


def tokenizer():
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(["?", "pad", "cell", "1", "2", "3"])}, "?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="pad", model_max_length=77)


def t5(kind="T5"):
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=8, d_model=16, d_kv=4, d_ff=16, num_layers=1, num_heads=2
    )
    return getattr(transformers, f"{kind}EncoderModel")(config)


def pix2pix():
    blocks = {"block_out_channels": (8, 8), "norm_num_groups": 4, "layers_per_block": 1}
    text = transformers.CLIPTextConfig(
        vocab_size=8, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2
    )
    return diffusers.StableDiffusionInstructPix2PixPipeline(
        unet=diffusers.UNet2DConditionModel(
            in_channels=8,
            down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
            up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
            cross_attention_dim=16,
            attention_head_dim=2,
            **blocks,
        ),
        vae=diffusers.AutoencoderKL(
            down_block_types=("DownEncoderBlock2D",) * 2, up_block_types=("UpDecoderBlock2D",) * 2, **blocks
        ),
        scheduler=diffusers.EulerAncestralDiscreteScheduler(),
        text_encoder=transformers.CLIPTextModel(text),
        tokenizer=tokenizer(),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )


def wan():
    return diffusers.WanImageToVideoPipeline(
        transformer=diffusers.WanTransformer3DModel(
            num_attention_heads=2,
            attention_head_dim=12,
            in_channels=36,
            text_dim=16,
            freq_dim=16,
            ffn_dim=16,
            num_layers=1,
        ),
        vae=diffusers.AutoencoderKLWan(base_dim=3, dim_mult=[1, 1, 1, 1], num_res_blocks=1),
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(),
        text_encoder=t5("UMT5"),
        tokenizer=tokenizer(),
    )


def ltx():
    """Saved as text-to-video, as the published weights are."""
    levels = {
        "block_out_channels": (8,) * 4,
        "layers_per_block": (1,) * 5,
        "spatio_temporal_scaling": (True, True, False, False),
    }
    return diffusers.LTXPipeline(
        transformer=diffusers.LTXVideoTransformer3DModel(
            8, 8, num_attention_heads=4, attention_head_dim=8, cross_attention_dim=32, num_layers=1, caption_channels=16
        ),
        vae=diffusers.AutoencoderKLLTXVideo(
            latent_channels=8, patch_size=1, **levels, **{f"decoder_{key}": value for key, value in levels.items()}
        ),
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(),
        text_encoder=t5(),
        tokenizer=tokenizer(),
    )


def sana():
    """Takes camera poses."""
    levels = {"block_out_channels": (8,), "layers_per_block": (1, 1), "spatio_temporal_scaling": (True,)}
    gemma = transformers.Gemma2Config(
        vocab_size=8, hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=4, head_dim=4
    )
    return diffusers.SanaWMPipeline(
        transformer=diffusers.SanaWMTransformer3DModel(
            4, 1, 32, 2, linear_head_dim=16, caption_channels=16, chunk_plucker_channels=12
        ),
        vae=diffusers.AutoencoderKLLTX2Video(
            latent_channels=4,
            patch_size=2,
            down_block_types=("LTX2VideoDownBlock3D",),
            downsample_type=("spatiotemporal",),
            decoder_inject_noise=(False, False),
            upsample_residual=(True,),
            upsample_factor=(1,),
            **levels,
            **{f"decoder_{key}": value for key, value in levels.items()},
        ),
        scheduler=diffusers.FlowMatchEulerDiscreteScheduler(),
        text_encoder=transformers.Gemma2Model(gemma),
        tokenizer=tokenizer(),
    )


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    for build in (pix2pix, wan, ltx):
        torch.manual_seed(0)
        build().save_pretrained(folder / build.__name__)
    return folder


def config(folder, **settings):
    small = {"width": 32, "height": 32, "fps": 2, "options": {"num_inference_steps": 2}}
    return {"generator": {"provider": "diffusers", "model": str(folder), **small, **settings}}


def generations(run):
    with Store() as store:
        records = (store.record(each.key, store.cases(run.id)[0]) for each in store.episodes(run.id))
        return sorted(
            ([event.generation for event in record.of(Generated)] for record in records),
            key=lambda each: each[0].notes["seed"],
        )


@pytest.mark.parametrize(
    ("name", "settings", "group", "frames"),
    [
        ("pix2pix", {}, "image/probes", None),
        ("wan", {}, "video/probes", 5),
        ("ltx", {"pipeline": "LTXImageToVideoPipeline"}, "video/probes", 5),
    ],
)
def test_a_pipeline_is_run_and_its_noise_scores_zero(weights, name, settings, group, frames):
    run = api.run("wm", config=config(weights / name, **settings), case=CASE).runs[0]
    (episode,) = run.episodes
    assert episode.outcome == "scored"
    assert episode.score == 0
    assert episode.metrics["lost_frames"] == 1
    assert run.group == group
    assert run.usage.calls == 6
    assert run.usage.usd == 0
    assert len(run.provenance.identity["weights"]) == 64
    (drawn,) = generations(run)
    assert [each.notes.get("num_frames") for each in drawn] == [frames] * 6
    assert len({each.clip for each in drawn}) == len({each.notes["seed"] for each in drawn}) == 6


def test_a_pipeline_that_takes_poses_is_given_them_and_a_long_step_is_chained():
    torch.manual_seed(0)
    pipeline = sana()
    for weights in pipeline.transformer.parameters():  # The camera's layers start at zero.
        torch.nn.init.normal_(weights, std=0.2)
    pipeline.save_pretrained("sana")
    clips = []
    for degrees in (40, 40, -40):
        api.run("wm", config=config("sana", clip_seconds=2), spec=room(turn(degrees, seconds=4)))
        (record,) = records()
        first, second = record.of(Generated)
        assert first.seam is False
        assert second.seam is True
        assert second.generation.ends == (4,)
        clips.append(first.generation.clip)
    assert clips[0] == clips[1] != clips[2]


def test_seeds_repeat_between_runs_and_differ_between_repeats(weights):
    one, two = (
        generations(api.run("wm", config=config(weights / "pix2pix"), case=CASE, repeats=2).runs[0]) for _ in "12"
    )
    assert one == two
    assert one[0][0].clip != one[1][0].clip


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("pix2pix", {"options": {"num_inference_step": 2}}, "Did you mean 'num_inference_steps'?"),
        ("pix2pix", {"device": "cuda:99"}, "has no device cuda:99"),
        ("ltx", {}, "LTXPipeline takes no image"),
        ("ltx", {"pipeline": "LTXImageToVideoPipelin"}, "Did you mean 'LTXImageToVideoPipeline'?"),
        ("absent", {}, "there is no folder"),
        (".", {}, "cannot load"),
    ],
)
def test_a_wrong_setting_is_found_before_the_run(weights, name, settings, message):
    with pytest.raises(api.InputError) as raised:
        api.run("wm", config=config(weights / name, **settings), case=CASE)
    assert message in raised.value.message


def test_an_option_that_the_pipeline_refuses_stops_the_run_and_changed_weights_cannot_resume_it(weights, tmp_path):
    shutil.copytree(weights / "ltx", "mine")
    settings = config("mine", pipeline="LTXImageToVideoPipeline", options={"num_videos_per_prompt": "many"})
    run = api.run("wm", config=settings, category="minesweeper", limit=2).runs[0]
    assert run.status == "stopped"
    assert run.episodes == ()
    assert "the pipeline failed" in run.reason
    path = tmp_path / "mine" / "scheduler" / "scheduler_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"shift": 2.0}))
    with pytest.raises(api.InputError, match="weights: was"):
        api.resume()


def wordy(spec, words):
    return spec("short-flags", ("steps: 5", "steps: 1"), ("goals:", f"instruction: Keep it. {'So ' * words}.\ngoals:"))


def test_a_prompt_that_the_text_encoder_would_cut_stops_the_run_or_is_shortened_and_ranked_apart(weights, spec):
    stopped = api.run("wm", config=config(weights / "pix2pix"), spec=wordy(spec, 80), limit=1).runs[0]
    assert stopped.episodes == ()
    assert "`shorten_prompts: true`" in stopped.reason
    run = api.run("wm", config=config(weights / "pix2pix", shorten_prompts=True), spec=wordy(spec, 80), limit=1).runs[0]
    assert run.group == "image/probes/short-prompts"
    assert generations(run)[0][0].notes["prompt"].endswith("flag on it.\n\nKeep it.")


def test_a_video_pipeline_gets_room_for_its_prompt_sides_that_it_takes_and_its_own_rate(weights, spec):
    settings = config(weights / "ltx", pipeline="LTXImageToVideoPipeline", width=40, height=28, fps=None)
    notes = generations(api.run("wm", config=settings, spec=wordy(spec, 130), limit=1).runs[0])[0][0].notes
    assert notes["max_sequence_length"] > 130
    assert notes["width"] == 32
    assert notes["height"] == 32
    assert notes["frame_rate"] == 25


def test_frames_of_nan_are_invalid():
    pipeline = pix2pix()
    torch.nn.init.constant_(pipeline.vae.decoder.conv_out.bias, float("nan"))
    pipeline.save_pretrained("overflowing")
    (episode,) = api.run("wm", config=config("overflowing"), case=CASE).runs[0].episodes
    assert episode.outcome == "invalid"
    assert "NaN" in episode.reason


def test_wans_autoencoder_stays_in_full_precision(weights, monkeypatch):
    loaded = []
    monkeypatch.setattr(
        diffusers.WanImageToVideoPipeline, "set_progress_bar_config", lambda self, **_: loaded.append(self)
    )
    (episode,) = api.run("wm", config=config(weights / "wan", dtype="bfloat16"), case=CASE).runs[0].episodes
    assert episode.outcome == "scored"
    assert loaded[0].vae.dtype == torch.float32
    assert loaded[0].transformer.patch_embedding.weight.dtype == torch.bfloat16


class Stub:
    """Is given the signature of a real pipeline that is too large to build here."""

    components = {}

    def set_progress_bar_config(self, disable):
        pass

    def to(self, device):
        pass


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("SanaImageToVideoPipeline", {"frames": 33}),
        ("SkyReelsV2DiffusionForcingImageToVideoPipeline", {"fps": 24, "num_frames": 49}),
        ("Cosmos2VideoToWorldPipeline", {"fps": 16, "num_frames": 33}),
        ("QwenImageEditPipeline", {"negative_prompt": " "}),
        ("FluxKontextPipeline", {"width": 64, "height": 32}),
    ],
)
def test_each_pipeline_is_given_the_arguments_that_it_needs(monkeypatch, name, expected):
    real = getattr(diffusers, name)

    @functools.wraps(real.__call__)
    def call(self, **arguments):
        return SimpleNamespace(frames=np.zeros((1, 3, 32, 32, 3)))

    monkeypatch.setattr(real, "from_pretrained", lambda *_, **__: type("Like", (Stub,), {"__call__": call})())
    generator = DiffusersGenerator(DiffusersSettings(provider="diffusers", model=".", pipeline=name))
    generator.prepare([])
    start = Start(case="", seed=0, frame=images.encode(np.zeros((32, 64, 3), np.uint8)))
    notes = generator.open(start).generate([Cue(step=1, prompt="Go.", action={}, seconds=2)]).notes
    assert {key: notes.get(key) for key in expected} == expected
