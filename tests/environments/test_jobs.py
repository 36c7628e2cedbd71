"""Tests of the jobs of `clerk` and `workphone`, and of the machinery that they share."""

from itertools import permutations, product
from math import ceil
from random import Random

import pytest

from dualexam.core.gestures import GoTo, Type
from dualexam.environments._shared.jobs import Dials, Place, Reading, tokens
from dualexam.environments.clerk.environment import Clerk, Settings
from dualexam.environments.clerk.jobs import Basket, Owners, Sourcing
from dualexam.environments.workphone.jobs import Calls, Rooms


def answer(job):
    return job.plan(Reading.FINAL).entries[0].values


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("€1,250.00", ["1250"]),
        ("K241: 4, k490:5", ["k241:4", "k490:5"]),
        ("https://makers.test/acdefhjk", ["acdefhjk"]),
        ("1971,1984", ["1971", "1984"]),
    ],
)
def test_the_form_of_an_answer_does_not_matter(typed, words):
    assert tokens(typed) == words


@pytest.mark.parametrize("seed", range(3))
def test_the_basket_is_the_cheapest_of_all_splits(seed):
    job = Basket.draw(Random(seed), Dials(items=4, choices=3, changes=4))
    agreed = {each.offer.code: each.price for each in job.agreements if each.until >= 12}
    offers = [(firm, offer) for firm in job.suppliers for offer in firm.offers]
    splits = {}
    for split in product(*([each for each in offers if each[1].name == name] for name, _ in job.needs)):
        lines = [(*each, ceil(need / each[1].pack)) for each, (_, need) in zip(split, job.needs, strict=True)]
        if all(packs <= job.stock(offer, Reading.FINAL) for _, offer, packs in lines):
            total = 0
            for firm in job.suppliers:
                if value := sum(n * agreed.get(offer.code, offer.price) for at, offer, n in lines if at is firm):
                    total += value + (firm.delivery if value < firm.free_from else 0)
                    total -= firm.rebate if value >= firm.rebate_from else 0
            splits[total] = {f"{offer.code}:{packs}" for _, offer, packs in lines}
    ordered = {line for entry in job.plan(Reading.FINAL).entries for line in entry.values[0].split()}
    assert ordered == splits[min(splits)]


@pytest.mark.parametrize("seed", range(3))
def test_no_unopened_switch_is_cheaper(seed):
    job = Sourcing.draw(Random(seed), Dials(items=16, choices=18, changes=7))
    corrected = {(each.model, each.variant): each.watts for each in job.bulletins if not each.is_withdrawn}
    totals = []
    for key, model in enumerate(job.models):
        for at, variant in enumerate(model.variants if model.traits == job.traits else ()):
            watts = corrected.get((key, at), variant.watts)
            units = max(ceil(job.ports / model.sockets.count("powered")), ceil(job.watts / watts))
            totals += [
                units * offer.price + offer.delivery
                for offer in variant.offers
                if variant.heat >= job.heat and offer.stock >= units and offer.days <= job.days
                if (key, at, offer) != job.gone
            ]
    assert len(job.models) == 108
    assert answer(job)[4] == str(min(totals))


@pytest.mark.parametrize("seed", range(3))
def test_a_partial_trace_finds_the_owners_of_the_whole_register(seed):
    job = Owners.draw(Random(seed), Dials(items=40, choices=10, changes=2, route=(20, 30)))
    stakes = [100.0] + [0.0] * 49
    for key, company in enumerate(job.companies):
        for holder, share in company.holders.items():
            stakes[holder] += stakes[key] * share / 100
        valid = [each for each in company.transfers if each.day > company.day and not each.is_rejected]
        for each in valid + ([job.late] if key == 0 else []):
            stakes[each.seller] -= stakes[key] * each.share / 100
            stakes[each.buyer] += stakes[key] * each.share / 100
    years = {str(year) for (_, year), stake in zip(job.people, stakes[40:], strict=True) if stake >= job.threshold}
    assert set(answer(job)[0].split()) == years


def test_an_owner_needs_a_proof():
    job = Owners.draw(Random(0), Dials(items=14, choices=6))
    years, proofs = answer(job)
    assert "unproved" not in job.meaning([years, proofs])
    assert "unproved" in job.meaning([years, job.code(Place("form"))])


@pytest.mark.parametrize("seed", range(3))
def test_the_round_is_the_shortest_of_all_orders(seed):
    job = Calls.draw(Random(seed), Dials(items=6, choices=120, changes=3))
    verdicts = {job.meaning([" ".join(order)]) for order in permutations(call.letter for call in job.calls)}
    shortest = min(int(each.split()[0]) for each in verdicts if each.endswith("driving"))
    assert job.meaning(answer(job)) == f"{shortest} minutes of driving"


def test_rooms_must_all_be_given_and_not_shared():
    job = Rooms.draw(Random(0), Dials(items=4, choices=6))
    pairs = answer(job)[0].split()
    assert job.meaning([", ".join(reversed(pairs))]) == "every booking has a room"
    assert job.meaning([" ".join(pairs[1:])]) == "not an allocation"
    assert job.meaning([" ".join(f"{pair[0]}1" for pair in pairs)]) != "every booking has a room"


@pytest.mark.skipif(bool(Clerk.missing()), reason="Chromium is not installed")
def test_addresses_cannot_be_guessed_and_news_holds_back_the_first_submission():
    with Clerk(Settings(job="travel", items=2, choices=36)) as clerk:
        clerk.start(1)
        clerk.apply({"player": GoTo(url=f"{clerk.pages.host(Place('fares', 1))}/timetable")})
        assert clerk.state().view == "fares"
        for expected in ((), clerk.state().wanted):
            clerk.apply({"player": GoTo(url="travel-desk.test")})
            clerk.apply({"player": Type(text="\t".join(answer(clerk.job)) + "\n")})
            assert clerk.state().has_news
            assert clerk.state().done == expected
