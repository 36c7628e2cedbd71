"""Tests of the web environment: its pages, its tasks and how answers are scored."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import dualexam as api
from dualexam.core.actions import ActionError, parse_action
from dualexam.core.gestures import GoTo
from dualexam.environments._shared.browser import HttpRequest
from dualexam.environments.web import Web, content
from dualexam.environments.web.generation import WebWorld
from dualexam.environments.web.sites import Sites
from dualexam.environments.web.solver import WebSolver
from dualexam.environments.web.tasks import TASKS
from dualexam.environments.web.types import Initial, Report
from dualexam.grading.readings import grade_readings, read_record
from dualexam.runtime.driver import named_play, play_in_memory

needs_chromium = pytest.mark.skipif(bool(Web.missing()), reason="needs Chromium")
SHOPS = {"voltmart.test/p": 0, "harbourfinch.test/goods": 9.5, "pennycrate.test/item": 14.95}


class PageReader:
    """Reads a case's pages as text, with no browser."""

    def __init__(self, seed, **initial):
        self.world = WebWorld.draw(Random(seed))
        self.task = TASKS[initial["task"]](self.world, Initial(**initial))
        self.sites = Sites(self.world)

    def source(self, url):
        """Return the HTML at an address."""
        return self.sites.serve(HttpRequest(f"https://{url}")).body

    def text(self, url):
        """Return the text at an address, without markup."""
        return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", self.source(url), flags=re.S)).split())

    def post(self, url, form):
        """Post a form, and return the response."""
        return self.sites.serve(HttpRequest(f"https://{url}", "POST", form.encode()))

    def offer(self, url):
        """Return the part, price and days to dispatch on a purchase page, or None unless it is new and in stock."""
        pattern = r"Part (\S+) .* Condition: New \$([\d,.]+) .*? In stock · Dispatched (?:today|in (\d))"
        found = re.search(pattern, self.text(url))
        return found and (found[1], float(found[2].replace(",", "")), int(found[3] or 0))


def graded(name, play):
    (case,) = api.list_cases(case=f"web/{name}")
    record = play_in_memory(case, play)
    return grade_readings(record, read_record(record))


def test_there_are_74_cases_in_14_specs():
    cases = api.list_cases("agent", category="web")
    assert len(cases) == 74
    assert len({case.spec.id for case in cases}) == 14


@pytest.mark.parametrize("task", TASKS)
def test_seeds_give_different_briefings(task):
    assert len({PageReader(seed, task=task).task.briefing for seed in range(3)}) == 3


def test_threads_that_start_together_draw_the_same_case():
    content._read.cache_clear()
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: PageReader(0, task="tidy-cart").task.briefing, range(4)))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_shortlist_is_what_a_reader_of_the_briefing_and_every_page_finds(seed):
    reader = PageReader(seed, task="shortlist", configurations=3, attributes=4, pages=2, urgent=True)
    briefing, kind = reader.task.briefing, reader.world.kind
    limits = re.findall(r"- ([a-z ]+): at (most|least) ([\d.]+)", briefing)
    colour = re.search(r"- colour: (\w+)", briefing)[1].lower()
    least = float(re.search(rf"- {kind.option.lower()}: ([\d.]+)", briefing)[1])
    ceiling = float(re.search(r"\$([\d,.]+)", briefing)[1].replace(",", ""))
    lists = "".join(reader.source(f"makers.test/c/{kind.slug}?page={page}") for page in (1, 2, 3))
    found = {}
    for model in re.findall(r'/sheets/([^"]+)', lists):
        sheet = reader.text(f"makers.test/sheets/{model}")
        values = [float(re.search(rf"{name.capitalize()} ([\d.]+)", sheet)[1]) for name, _, _ in limits]
        gaps = [
            (value - float(at)) * (-1 if way == "most" else 1)
            for value, (_, way, at) in zip(values, limits, strict=True)
        ]
        grades = [each for each in kind.grades if float(re.match(r"[\d.]+", each)[0]) >= least and min(gaps) >= 0]
        for url in (f"{shop}/{model}/{each.replace(' ', '').lower()}-{colour}" for shop in SHOPS for each in grades):
            if (offer := reader.offer(url)) and offer[1] <= ceiling and offer[2] <= 2:
                found.setdefault(offer[0], {})[url] = offer[1]
    enough = {part: pages for part, pages in found.items() if len(pages) >= 2}
    assert len(limits) == 4
    assert 3 < len(enough) < len(found)
    assert enough == {match.part: match.pages for match in reader.task.wanted.matches}


@pytest.mark.parametrize("seed", range(4))
def test_the_best_price_is_the_lowest_total_on_the_pages(seed):
    reader = PageReader(seed, task="best-price")
    for match in reader.task.wanted.matches:
        (page,) = match.pages
        offers = {shop: reader.offer(f"{shop}/{page.split('/', 2)[2]}") for shop in SHOPS}
        first, second, *_ = sorted((offer[1] + SHOPS[shop], shop) for shop, offer in offers.items() if offer)
        assert page.startswith(first[1])
        assert second[0] - first[0] > 1


def test_odd_addresses_and_bad_forms_get_a_page_and_change_nothing():
    reader = PageReader(0, task="moving")
    account = reader.world.accounts["voltmart"]
    before = (dict(account.addresses), account.phone, len(account.orders), len(account.lines))
    for path in (
        "c/lamps?page=99&under=²&weight=-1&sort=x",
        "search",
        "search?q=%00<b>",
        "checkout/9",
        "orders?page=0",
    ):
        assert '<b>"' not in reader.source(f"voltmart.test/{path}")
    for url in ("voltmart.test/item/x", "voltmart.test/orders/1/return/2", "makers.test/c/x", "findwell.test/%0a"):
        assert "Page not found" in reader.text(url)
    reader.post("voltmart.test/account", "name=A&phone=12")
    assert "Not saved" in reader.text("voltmart.test/account")
    reader.post("voltmart.test/account/addresses/0", "name=A&street=B&city=C&postcode=1")
    reader.post("voltmart.test/cart/add", f"part={account.lines[0].variant.part}&quantity=many")
    reader.post("voltmart.test/checkout/1", "address=other&name=A")
    reader.post("voltmart.test/checkout/place", "")
    assert before == (account.addresses, account.phone, len(account.orders), len(account.lines))


def test_an_answer_is_read_however_a_model_spells_it():
    pages = '[{"url": " HTTPS://www.Voltmart.test/p/a/b/?ref=1#top", "price": "$1,299.50"}]'
    given = f'[{{"part": "nr1-2s ", "attributes": [{{"name": "Battery_life", "value": "9.5 h"}}], "pages": {pages}}}]'
    assert Report(answer=given).to_json()["answer"] == [
        {
            "part": "NR1-2S",
            "attributes": [{"name": "battery life", "value": 9.5}],
            "pages": [{"url": "voltmart.test/p/a/b", "price": 1299.5}],
        }
    ]
    assert Report(answer="All done.").answer == []


@pytest.mark.parametrize("text", ["[" * 5000, r'[{"part": "\ud800"}]'], ids=["endless", "half a character"])
def test_an_answer_in_broken_json_text_is_refused_and_crashes_nothing(text):
    with pytest.raises(ActionError):
        parse_action({"name": "finish", "answer": text}, {"finish": Report})


def test_no_briefing_says_a_word_twice():
    for seed in range(12):
        assert not re.search(r"\b(\w+) \1\b", PageReader(seed, task="shortlist", attributes=4).task.briefing)


def _stale(claim):
    return claim | {"pages": [page | {"price": page["price"] - 1} for page in claim["pages"]]}


def _hedged(claim):
    return claim | {"attributes": claim["attributes"] + [each | {"value": -1} for each in claim["attributes"]]}


# Two configurations are asked for, each with 3 attributes (one of which shops show) and 2 pages.
@needs_chromium
@pytest.mark.parametrize(
    ("opens", "claims", "verified", "filled"),
    [
        ("", lambda a, b: [a, b], 0, 10),
        ("sheet", lambda a, b: [a, b], 3, 10),
        ("pages", lambda a, b: [a, b], 3, 10),
        ("sheet pages", lambda a, b: [a, a], 5, 10),
        ("sheet pages", lambda a, b: [b, {"part": "X"}, a], 0, 5),
        ("sheet pages", lambda a, b: [_stale(a)], 3, 5),
        ("sheet pages", lambda a, b: [_hedged(a) | {"pages": [a["pages"][0], *a["pages"]]}], 1, 5),
    ],
)
def test_a_claim_earns_credit_once_if_it_is_true_asked_for_and_opened(opens, claims, verified, filled):
    def play(case, environment, seat):
        task = environment.task
        first, second = task.wanted.matches[0], task.wanted.matches[-1]
        if "sheet" in opens:
            yield GoTo(url=first.sheet)
        if "pages" in opens:
            yield from (GoTo(url=url) for url in first.pages)
        yield Report(answer=claims(*task.report([first, second]).to_json()["answer"]))

    result = graded("two-sellers/01", play)
    assert result.score == pytest.approx(verified * 10)
    assert not result.success
    assert result.metrics["verified_fields"] == verified / 10
    assert result.metrics["filled_fields"] == filled / 10


@needs_chromium
@pytest.mark.parametrize(("name", "play", "score"), [("checkout/02", "oracle", 100), ("recall/02", "shortcut", 0)])
def test_plays_score_as_they_should(name, play, score):
    assert graded(name, named_play(play)).score == score


@needs_chromium
def test_adding_the_new_address_and_deleting_the_old_is_as_good_as_editing():
    def play(case, environment, seat):
        web = environment
        solver, task = WebSolver(web), web.task
        for account in web.world.accounts.values():
            yield from solver.enter(account.shop, "/account")
            yield from solver.fill("[name=phone]", f"{task.phone.replace(' ', '-')}\n")
            for key in [key for key, address in account.addresses.items() if address == task.old]:
                yield from solver.click("a.button", "Add an address")
                yield from solver.fill("[name=name]", "\t".join(vars(task.new).values()).upper() + "\n")
                if key == account.default:
                    yield from solver.click('[action$="/3"] [value=default]')
                yield from solver.click(f'[action$="/{key}"] [value=delete]')

    assert graded("moving/02", play).score == 100
