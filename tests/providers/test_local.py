"""SmolVLM as a judge, and a text model with random weights that is made to say what a test needs."""

import json
from pathlib import Path

import pytest

from dualexam.core import Conversation, Text
from dualexam.core.actions import tool_for
from dualexam.core.grade import JudgeAnswer
from dualexam.providers.agents.checkpoint import remember_tiles
from dualexam.providers.agents.local import LocalAgent, LocalSettings

pytestmark = pytest.mark.xdist_group("torch")
MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
TEMPLATE = (
    "{% if tools %}{{ tools | tojson }}{% endif %}"
    "{% for each in messages %}{{ each.role }}: {{ each.content }}"
    "{% if each.tool_calls %}{{ each.tool_calls | tojson }}{% endif %}\n{% endfor %}assistant:"
)
CALLS = {
    "defaults": {"role": "assistant"},
    "start_anchor": "assistant:",
    "fields": {
        "tool_calls": {
            "open": "CALL",
            "close": "END",
            "repeats": True,
            "content": "json",
            "transform": {"type": "function", "function": "{content}"},
        },
        "content": {"content": "text"},
    },
}


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    """On a busy machine, torch's threads spend most of their time waiting for each other."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Saves a model. With `says`, each token of that is all but forced by the ones before it."""
    import torch
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    tokenizer = AutoTokenizer.from_pretrained(MODEL)

    def save(says=None, template=TEMPLATE, response_template=None, window=4096):
        torch.manual_seed(0)
        sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
        ends = {"eos_token_id": tokenizer.eos_token_id, "max_position_embeddings": window}
        model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes, **ends))
        if says:
            tokens = [*tokenizer.encode(says, add_special_tokens=False), tokenizer.eos_token_id]
            model.generation_config.sequence_bias = [[tokens[:n], 50.0 * n] for n in range(1, len(tokens) + 1)]
        folder = tmp_path_factory.mktemp("model")
        tokenizer.chat_template, tokenizer.response_template = template, response_template
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture
def play(dualexam, write, spec):
    def run(model, **settings):
        write(
            "local.yaml", {"agent": {"provider": "local", "model": model, **settings}, "episode_budget": {"steps": 2}}
        )
        return dualexam("agent", "--config", "local.yaml", "--spec", spec("counter"), "--limit", 1, "--json")

    return run


def test_smolvlm_judges_with_no_config(dualexam, write):
    Path("board.png").write_bytes((Path(__file__).parents[2] / "docs/minesweeper.png").read_bytes())
    spec = {"id": "ours/board", "track": "wm", "category": "game", "photo": "board.png"}
    spec |= {"script": [{"prompt": "Wait."}], "goals": [{"id": "grid", "at_end": "Is there a grid?"}]}
    done = dualexam(
        "wm", "--generator", "frozen", "--judge", f"local:{MODEL}", "--spec", write("s.yaml", spec), "--json"
    )
    assert done.status == 0
    assert done.run["episodes"][0]["outcome"] == "scored"
    assert done.run["usage"]["usd"] == 0
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    (reply,) = (event["reply"] for event in events if event["kind"] == "judged")
    assert json.loads(reply["text"])["answer"] in ("yes", "no", "unknown")
    assert reply["model"].startswith(f"{MODEL}@")
    assert 3 * 64 < reply["usage"]["input_tokens"] < 3 * 64 + 500  # One view of each image, and no tiles.


def test_remembered_tiles_give_the_features_that_the_model_itself_does():
    import torch
    from transformers import Idefics3Config, Idefics3Model

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    text = sizes | {"model_type": "llama", "vocab_size": 8}
    vision = sizes | {"image_size": 16, "patch_size": 4}
    model = Idefics3Model(Idefics3Config(text_config=text, vision_config=vision, pad_token_id=0)).eval()
    tiles, encoded = torch.rand(1, 40, 3, 16, 16)[:, [*range(40), 39, 38, 0]], []
    expected = model.get_image_features(tiles).pooler_output[0]
    remember_tiles(model)
    model.vision_model.encoder.register_forward_hook(lambda *given: encoded.append(1))
    torch.testing.assert_close(model.get_image_features(tiles).pooler_output[0], expected)
    assert len(encoded) == 41  # The first was forgotten by the time that it came again.


def test_a_model_that_babbles_still_closes_its_form(tiny):
    agent = LocalAgent(LocalSettings(provider="local", model=tiny(), max_tokens=40, temperature=1))
    asked = Conversation(
        id="1", briefing="Judge.", tools=(tool_for(JudgeAnswer),), observation=(Text(text="Is it?"),), structured=True
    )
    reply = agent.reply(asked)
    assert reply.ending is None
    assert len(JudgeAnswer.model_validate_json(reply.calls[0].arguments).reason) == 40
    assert agent.reply(asked).text == reply.text
    assert agent.reply(asked.model_copy(update={"structured": False})).ending == "output_limit"


@pytest.mark.parametrize(
    ("says", "parser", "actions", "chosen"),
    [
        ('{"action": "add", "amount": 2}', None, "auto", "json"),
        ('CALL{"name": "add", "arguments": {"amount": 2}}END', CALLS, "auto", "tools"),
        ('<tool_call>{"name": "add", "arguments": {"amount": 2}}</tool_call>', None, "tools", "tools"),
    ],
)
def test_a_text_model_acts_in_the_way_that_it_can(dualexam, tiny, play, says, parser, actions, chosen):
    run = play(tiny(says, response_template=parser), actions=actions).run
    identity = run["provenance"]["identity"]
    assert identity["actions"] == chosen
    assert identity["dtype"] == "float32"
    assert len(identity["weights"]) == 64
    events = dualexam("transcript", "latest", "--json").json["episodes"][0]["events"]
    moves = [event["moves"]["player"]["action"] for event in events if event["kind"] == "stepped" and event["step"]]
    assert moves == [{"name": "add", "amount": 2}] * 2


def test_what_a_model_cannot_take_is_named(dualexam, tiny, play):
    model = tiny(template="{{ messages }}", window=32)
    overflowed = play(model).run["episodes"][0]
    assert overflowed["outcome"] == "unsupported"
    assert overflowed["reason_code"] == "context_overflow"
    assert "Set `actions: json`" in play(model, actions="tools").json["error"]["message"]
    assert "no device cuda:99" in play(model, device="cuda:99").json["error"]["message"]
    assert "cannot load" in play(str(Path.cwd())).json["error"]["message"]
    (episode,) = dualexam(
        "agent", "--category", "minesweeper", "--agent", f"local:{model}", "--limit", 1, "--json"
    ).run["episodes"]
    assert episode["outcome"] == "unsupported"
    assert "takes no images" in episode["reason"]
