"""The renderer draws only what changed since its last picture, and must give the pixels of a whole picture."""

import json

import numpy as np
import pytest

import dualexam as api
from dualexam.environments._shared.scenes import SceneLayout, Snapshot, Viewpoint, renderer
from dualexam.environments._shared.scenes.viewpoint import HEIGHT, WIDTH

SCENE = """{% import "furniture.xml" as f %}{{ f.daylight((-2, -1, 2.5), (0, 0, 0)) }}
<geom type="plane" size="9 9 1" group="2"/><geom pos="0.6 1 0.5" size="0.8 0.05 0.5"/>
<body name="ball" mocap="true"><geom name="ball" type="sphere" size="0.2" group="1"/></body>
<body name="rod" mocap="true"><geom name="rod" type="capsule" size="0.03 0.1"/></body>"""
EYE = Viewpoint((0, -2.5, 1.5), pitch=-25)


def pixels(request):
    return np.frombuffer(renderer.ask(renderer.request_for(**json.loads(request), form="raw")), np.uint8)


def drawn_whole(request):
    """A picture of another size comes first, so that the renderer has nothing to start from."""
    renderer.ask(renderer.request_for(**json.loads(request), form="raw", size=(16, 16)))
    return pixels(request)


def posed(scene, ball=None, paint="red", radius=0.2, rod_to=None):
    layout = SceneLayout()
    if ball:
        layout.put("ball", ball, paint=paint)
        layout.shape("ball", size=(radius,))
    if rod_to:
        layout.put("rod", (0, 0, 0))
        layout.rod("rod", (0.3, -4, 1.2), rod_to)
    return Snapshot(scene, layout, EYE).request()


@pytest.mark.xdist_group("tabletop")
def test_a_picture_does_not_depend_on_the_picture_before_it(write):
    scene = write("scene.xml", SCENE).absolute()
    requests = [
        posed(scene),
        posed(scene, (0, 0, 0.6)),
        posed(scene, (0, 0, 0.6), "blue"),
        posed(scene, (0, 0, 0.6), "blue", radius=0.45),
        posed(scene, (0.6, 1.4, 0.9), (1, 0, 0, 0.5)),
        posed(scene, rod_to=(0, 0, 0.3)),
        posed(scene, rod_to=(-0.5, 0.5, 0.3)),
    ]
    in_turn = [pixels(each) for each in requests]
    assert len({each.tobytes() for each in in_turn}) == len(requests)
    for request, picture in zip(requests, in_turn, strict=True):
        assert np.array_equal(picture, drawn_whole(request))


@pytest.mark.xdist_group("tabletop")
def test_a_thing_that_is_out_of_view_still_casts_its_shadow_into_it(write):
    scene, above = write("scene.xml", SCENE).absolute(), (-1.7, -0.85, 2.1)
    assert EYE.point(above)[1] < -100
    bare = pixels(posed(scene)).reshape(HEIGHT, WIDTH, 3).astype(int)
    request, (x, y) = posed(scene, above, radius=0.05), EYE.point((-0.125, -0.06, 0))
    for picture in (pixels(request), drawn_whole(request)):
        assert (bare[y, x] - picture.reshape(HEIGHT, WIDTH, 3)[y, x]).min() > 30


@pytest.mark.xdist_group("tabletop")
def test_the_frames_of_a_clip_are_the_same_in_any_order():
    (case,) = api.list_cases("wm", case="tabletop/trays/01")
    with case.start() as world:
        world.apply({"player": world.possible_actions()[0]})
        requests = [world._request_at(time) for time in (0.3, 0.35, 0.6)]
    in_turn = [pixels(each) for each in requests]
    for request, picture in zip(requests[1:], in_turn[1:], strict=True):
        assert np.array_equal(picture, drawn_whole(request))
