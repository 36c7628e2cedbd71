"""An oracle for MiniGrid's DoorKey. Each action is taken before the next is asked for."""


def solve(world):
    grid = world.gym.unwrapped
    for kind, action in (("key", "pickup"), ("door", "toggle"), ("goal", "forward")):
        yield from route_to_face(grid, kind)
        yield action


def route_to_face(grid, kind):
    routes = {(*grid.agent_pos, *grid.dir_vec): []}
    for x, y, dx, dy in (waiting := list(routes)):
        route, ahead = routes[x, y, dx, dy], grid.grid.get(x + dx, y + dy)
        if ahead and ahead.type == kind:
            return route
        moves = {"left": (x, y, dy, -dx), "right": (x, y, -dy, dx)}
        if ahead is None or ahead.can_overlap():
            moves["forward"] = (x + dx, y + dy, dx, dy)
        for action, pose in moves.items():
            if pose not in routes:
                routes[pose] = [*route, action]
                waiting.append(pose)
    raise LookupError(f"no {kind} can be reached")
