"""How the populations change."""

from collections.abc import Iterator, Mapping

from dualexam.core import Action

from .types import MAX_COUNT, SEASONS, SPECIES, Add, Hop, PassDay, Population, Remove, Season, SetSeason, State


def shifted(state: State, changes: Mapping[Population, int]) -> State | str:
    """Return the state with these amounts added to the counts, or the reason why that is not possible."""
    counts = {name: count + changes.get(name, 0) for name, count in state.counts.items()}
    if min(counts.values()) < 0:
        return "there are not so many."
    return (
        f"there is room for {MAX_COUNT} of each."
        if max(counts.values()) > MAX_COUNT
        else state.model_copy(update={"counts": counts})
    )


def daily_changes(season: Season, counts: Mapping[Population, int]) -> dict[Population, int]:
    """Return the changes to the counts that one day of a season brings."""
    if season == "spring":
        return {"fish": min(counts["fish"] // 2, MAX_COUNT - counts["fish"])}
    if season == "summer":
        return {"dragonflies": -min(counts["frogs"], counts["dragonflies"])}
    return {"lilies": -min(counts["ducklings"] // 2, counts["lilies"])}


def candidate_actions() -> Iterator[Action]:
    """Yield every action that may be possible, in a fixed order."""
    for count in (1, 2):
        yield from (kind(species=species, count=count) for kind in (Add, Remove) for species in SPECIES)
        yield from (Hop(to="pond", count=count), Hop(to="bank", count=count))
    yield from (PassDay(), *(SetSeason(season=season) for season in SEASONS))


def next_state(state: State, action: Action) -> State | str:
    """Return the state after an action, or the reason why the action is refused."""
    match action:
        case Add():
            return shifted(state, {action.species: action.count})
        case Remove():
            return shifted(state, {action.species: -action.count})
        case Hop():
            arriving = action.count if action.to == "pond" else -action.count
            return shifted(state, {"frogs": arriving, "bank frogs": -arriving})
        case SetSeason():
            is_new = action.season != state.season
            return (
                state.model_copy(update={"season": action.season, "last_season": state.season})
                if is_new
                else f"it is {state.season}."
            )
    return shifted(state, daily_changes(state.season, state.counts))
