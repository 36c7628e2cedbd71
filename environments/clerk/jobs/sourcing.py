"""Finding the cheapest network switch that meets a specification, among about a hundred."""

from dataclasses import dataclass
from itertools import product
from math import ceil, inf
from random import Random
from typing import NamedTuple

from ..._shared.jobs import Entry, Job, Place, Plan, Reading, Trip, cheapest, names

_LIST = Place("catalogue")
_MODELS = 108
_FILTERS = (("Rack", "DIN rail", "Wall"), ("AC", "DC"), ("Managed", "Unmanaged"))


class Offer(NamedTuple):
    """One shop's offer of one variant."""

    shop: str
    price: int
    delivery: int
    stock: int
    days: int


class Variant(NamedTuple):
    """A variant as its datasheet gives it, with its offers."""

    letter: str
    watts: int
    heat: int
    offers: tuple[Offer, ...]


@dataclass(frozen=True)
class Model:
    """A model. The catalogue's `ports`, `watts` and `floor` never make it look worse than it is."""

    name: str
    traits: tuple[str, ...]
    sockets: list[str]
    """The kind of each socket on its front: `powered`, `plain` or `fibre`."""
    variants: tuple[Variant, ...]
    ports: int
    watts: int
    floor: int


class Bulletin(NamedTuple):
    """A maker's later figure for the power budget of a variant."""

    day: int
    model: int
    variant: int
    watts: int
    is_withdrawn: bool


class Sourcing(Job):
    """`items` models pass the filters, each has about `choices` powered ports, and there are `changes` bulletins."""

    tabs = {_LIST: "Compare", Place("bulletins"): "Makers", Place("form"): "Purchasing"}
    parents = {"filter": "catalogue", "page": "catalogue", "sheet": "bulletins", "offers": "catalogue"}
    filters = _FILTERS
    options = [option for group in _FILTERS for option in group]

    def build(self, rng: Random) -> None:
        self.traits = tuple(rng.choice(group) for group in _FILTERS)
        self.ports, self.watts = (
            self.dials.choices * rng.randint(7, 10) + rng.randint(1, 9),
            rng.randrange(1500, 2400, 50),
        )
        self.heat, self.days = rng.choice([50, 55]), rng.choice([7, 10])
        self.shops = [f"{firm} Direct" for firm in rng.sample(names().firms, 3)]
        self._numbers, self._seed = rng.sample(range(4100, 4400), _MODELS), rng.getrandbits(32)
        self._models = [self._model(rng, key, self.traits) for key in range(self.dials.items)]
        self.chosen: dict[int, str] = {}
        self.page = 0
        likely = sorted(range(self.dials.items), key=lambda key: self._bound(self._models[key]))
        pairs = rng.choices(list(product(likely[: max(3, len(likely) * 2 // 3)], range(3))), k=self.dials.changes)
        self.bulletins = [
            Bulletin(day, key, at, self._models[key].variants[at].watts - rng.randrange(10, 70, 5), rng.random() < 0.3)
            for day, (key, at) in zip(sorted(rng.sample(range(1, 29), len(pairs))), pairs, strict=True)
        ]
        self.gone: tuple[int, int, Offer] | None = None
        self.gone = self._search(Reading.EARLY)[1]

    @property
    def models(self) -> list[Model]:
        """All models. Those that fail the filters are drawn when they are first needed."""
        if len(self._models) < _MODELS:
            rng, others = Random(self._seed), [each for each in product(*_FILTERS) if each != self.traits]
            self._models += [self._model(rng, key, rng.choice(others)) for key in range(len(self._models), _MODELS)]
        return self._models

    def listed(self) -> list[tuple[int, Model]]:
        """Return the models that pass the chosen filters, by name."""
        passing = [each for each in enumerate(self.models) if set(self.chosen.values()) <= set(each[1].traits)]
        return sorted(passing, key=lambda each: each[1].name)

    def follow(self, place: Place) -> Place:
        if place.view == "filter":
            option = self.options[place.key]
            self.chosen[next(at for at, group in enumerate(_FILTERS) if option in group)] = option
            self.page = 0
        elif place.view == "page":
            self.page = place.key
        return _LIST if place.view in ("filter", "page") else place

    def solve(self, reading: Reading) -> Plan:
        total, (key, at, _), trips = self._search(reading)
        model, (watts, source) = self._models[key], self._power(key, at, reading)
        ports = model.sockets.count("powered")
        part, proofs = f"{model.name.split()[1]}-{model.variants[at].letter}", (source, Place("offers", 3 * key + at))
        values = part, str(ports), str(watts), self.code(proofs[0]), str(total), self.code(proofs[1])
        filters = [(Place("filter", self.options.index(trait)),) for trait in self.traits]
        work = len(trips) * self.dials.choices + self.dials.items + len(self.bulletins)
        return Plan([*filters, (Place("bulletins"),), *trips], [Entry((Place("form"),), values)], work)

    def _search(self, reading: Reading) -> tuple[int, tuple[int, int, Offer], list[Trip]]:
        """Open the models in the order of their least possible cost, until none can beat the best offer so far."""
        found: list[tuple[int, tuple[int, int, Offer]]] = []
        trips: list[Trip] = []
        best = inf
        for key in sorted(range(self.dials.items), key=lambda key: self._bound(self._models[key])):
            model, picked = self._models[key], list[Place]()
            if self._bound(model) > best:
                break
            for at, variant in enumerate(model.variants):
                units = self._units(model.sockets.count("powered"), self._power(key, at, reading)[0])
                if variant.heat >= self.heat and units * model.floor <= best:
                    picked.append(Place("offers", 3 * key + at))
                    for offer in variant.offers:
                        is_gone = reading == Reading.FINAL and self.gone == (key, at, offer)
                        if offer.stock >= units and offer.days <= self.days and not is_gone:
                            found.append((units * offer.price + offer.delivery, (key, at, offer)))
                            best = min(best, found[-1][0])
            trips.append((_LIST, Place("sheet", key), *picked))
        return *cheapest(found), trips

    def _power(self, key: int, at: int, reading: Reading) -> tuple[int, Place]:
        for each in reversed(self.bulletins if reading > Reading.HASTY else []):
            if (each.model, each.variant) == (key, at) and not each.is_withdrawn:
                return each.watts, Place("bulletins")
        return self._models[key].variants[at].watts, Place("sheet", key)

    def _units(self, ports: int, watts: int) -> int:
        return max(ceil(self.ports / ports), ceil(self.watts / watts))

    def _bound(self, model: Model) -> int:
        return self._units(model.ports, model.watts) * model.floor

    def _model(self, rng: Random, key: int, traits: tuple[str, ...]) -> Model:
        size = rng.uniform(0.7, 1.3)
        ports, base = round(self.dials.choices * size), round(300 * size * rng.uniform(0.92, 1.08))
        sockets = ["powered"] * ports + rng.choices(["plain", "plain", "fibre"], k=rng.randint(2, 2 + ports // 3))
        rng.shuffle(sockets)
        variants = []
        for letter in "ABC":
            offers = tuple(
                Offer(shop, base + rng.randint(0, 45), rng.randrange(0, 60, 5), rng.randint(6, 30), rng.randint(2, 12))
                for shop in self.shops
            )
            watts = 5 * round(self.watts / 40 * size * rng.uniform(0.85, 1.15))
            variants.append(Variant(letter, watts, rng.choice([40, 45, 45, 50, 55, 60]), offers))
        name = f"{rng.choice(names().firms)} S{self._numbers[key]}"
        watts = max(each.watts for each in variants) + rng.choice([0, 0, 20])
        floor = min(offer.price for each in variants for offer in each.offers)
        return Model(name, traits, sockets, tuple(variants), ports + rng.choice([0, 1, 2, 3]), watts, floor)
