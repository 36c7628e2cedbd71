"""Plays for MiniWoB++'s login-user. They read its own observation, and act by gestures."""

from dualexam.core.gestures import Click, Type


def solve(world):
    for name, value in world.observation["fields"]:
        yield click_on(world, name)
        yield Type(text=value)
    yield from submit(world)


def submit(world):
    yield click_on(world, "subbtn")


def click_on(world, element_id):
    (element,) = (each for each in world.observation["dom_elements"] if each["id"] == element_id)
    zoom = world.size[0] / 160
    x, y = (element[edge][0] + element[extent][0] / 2 for edge, extent in (("left", "width"), ("top", "height")))
    return Click(x=round(x * zoom), y=round(y * zoom))
