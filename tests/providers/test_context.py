import numpy as np
import pytest

from dualexam.core import Conversation, Image, Reply, Text, ToolCall, Turn, UnsupportedError, Usage
from dualexam.media import images
from dualexam.providers.context import Context, estimate_tokens, fit


def noise(seed, width=56, height=56):
    return images.encode(np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8))


def requests(observations, limits, usage=None):
    """Every part of each request of an episode, and its cut."""
    turns = ()
    for number, observation in enumerate(observations):
        sent, folded = fit(Conversation(id="", briefing="Go.", tools=(), turns=turns, observation=observation), limits)
        yield [part for each in (*(turn.observation for turn in sent.turns), sent.observation) for part in each], folded
        reply = Reply(calls=(ToolCall(name=f"move{number}"),), folded=folded, usage=usage)
        turns += (Turn(observation=observation, reply=reply),)


def test_a_long_text_episode_stays_within_its_tokens_and_keeps_its_latest_turns():
    observations = [(Text(text=f"page {number} " + "word " * 60),) for number in range(100)]
    sent = list(requests(observations, Context(tokens=2000)))
    assert max(estimate_tokens(parts) for parts, _ in sent) <= 2000
    assert 3 < len({folded for _, folded in sent}) < 15
    for number, (parts, _) in enumerate(sent[1:], 1):
        assert all(f"page {each} " in " ".join(part.text for part in parts) for each in (number - 1, number))


def test_the_servers_count_folds_a_conversation_that_looks_short():
    observations = [(Text(text="a"),)] * 2
    assert [folded for _, folded in requests(observations, Context(tokens=2000), Usage(output_tokens=2000))] == [0, 1]


def test_image_data_stays_within_its_megabytes():
    for parts, _ in requests([(noise(seed),) for seed in range(30)], Context(megabytes=0.06)):
        assert 0 < sum(len(part.read()) for part in parts if isinstance(part, Image)) * 4 / 3 <= 60_000


def test_a_large_image_is_shrunk_and_a_small_one_is_sent_as_it_is():
    (((large, small), _),) = requests([(noise(0, 400, 100), noise(1))], Context(image_side=200))
    assert (large.width, large.height) == (200, 50)
    assert small.read() == noise(1).read()


def test_an_observation_that_can_never_fit_is_unsupported():
    with pytest.raises(UnsupportedError):
        list(requests([(noise(0), noise(1))], Context(images=1)))
