import csv
import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import PIL.Image
import pytest
from PIL.PngImagePlugin import PngInfo
from statsmodels.stats.inter_rater import cohens_kappa, to_table

import dualexam as api
from dualexam.audit.sample import read_labels, save_label

FLAGS = Path(__file__).parents[1] / "fixtures/specs/short-flags.yaml"
pytestmark = [pytest.mark.xdist_group("labelling"), pytest.mark.usefixtures("reuse_frame_readings")]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelling")
    api.run("wm", ["forgetful", "frozen"], spec=FLAGS, results=folder)
    api.run("wm", "frozen:video", spec=FLAGS, limit=1, results=folder)
    return folder


@pytest.fixture(scope="module")
def drawn(results):
    from dualexam import cli

    assert (
        cli.run(["audit", "sample", "--size", "16", "--out", str(results / "sample"), "--results", str(results)]) == 0
    )
    return results / "sample"


@pytest.fixture
def key(drawn):
    shutil.copytree(drawn, "sample")
    return json.loads(Path("sample/key.json").read_text())["items"]


def label(name, labels):
    Path(f"sample/blind/labels-{name}.csv").write_text(
        "item,label\n" + "".join(f"{a},{b}\n" for a, b in labels.items())
    )


def test_a_sample_is_seeded_stratified_and_spread_over_episodes(results, key, dualexam):
    assert Counter(each["modality"] for each in key) == {"image": 8, "video": 8}
    assert set(Counter(each["episode"] for each in key if each["modality"] == "image").values()) == {2}
    assert len({(each["episode"], each["check"], each["step"]) for each in key}) == 16

    def draw(out, seed):
        dualexam("audit", "sample", "--size", 4, "--seed", seed, "--out", out, "--results", results)
        return json.loads(Path(out, "key.json").read_text())["items"]

    assert draw("a", 1) == draw("b", 1) != draw("c", 2)


def test_the_key_holds_each_steps_own_verdict(results, key):
    names = {run.id: run.config for run in api.load_report(results=results).runs}
    for each in key:
        forgets = (each["check"], each["step"]) == ("preservation", 5)
        fails = forgets if names[each["run"]] == "forgetful" else each["check"] == "effect"
        assert each["verdict"] == ("fail" if fails else "pass")


def test_the_blind_folder_names_no_model_and_no_verdict(dualexam):
    dualexam("cases", "show", "minesweeper/short-flags/01", "--spec", FLAGS, "--frames", "acme")
    signed = PngInfo()
    signed.add_text("Software", "acme")
    for path in Path("acme").rglob("0*.png"):
        PIL.Image.open(path).save(path, pnginfo=signed)
    run = dualexam("wm", "--generator", "folder:acme", "--spec", FLAGS, "--limit", 1, "--json").run
    assert "Drew 10 checks, which is all there are" in dualexam("audit", "sample").out
    everything = b"".join(path.read_bytes() for path in Path("sample/blind").rglob("*.*"))
    assert not [
        word for word in ("acme", run["id"], run["episodes"][0]["id"], "verdict") if word.encode() in everything
    ]
    rows = list(csv.DictReader(Path("sample/blind/labels.csv").read_text().splitlines()))
    assert all(row["label"] == "" and Path("sample/blind", row["after"]).is_file() for row in rows)


def test_agreement_among_labellers_and_with_the_grader(key, dualexam):
    grader = {each["item"]: each["verdict"] for each in key}
    other = {"pass": "fail", "fail": "pass"}
    bob = grader | {"c001": other[grader["c001"]], "c002": "ambiguous"}
    label("ann", grader)
    label("bob", bob)
    label("cy", {item: grader[item] for item in ("c001", "c003")})
    found = dualexam("audit", "agreement", "--json").json
    everyone, ann_and_bob = found["among_labellers"][:2]
    expected = cohens_kappa(to_table([[grader[item], bob[item]] for item in grader])[0]).kappa
    assert everyone["who"] == ["ann", "bob", "cy"]
    assert everyone["kappa"] is None
    assert everyone["same"] == 14 / 16
    assert ann_and_bob["kappa"]["value"] == pytest.approx(expected)
    assert ann_and_bob["alpha"]["low"] < ann_and_bob["alpha"]["value"] < ann_and_bob["alpha"]["high"]
    against = {(each["who"][0], each["stratum"]): each for each in found["against_grader"]}
    assert against["ann", None]["kappa"]["value"] == 1
    assert against["consensus", None]["checks"] == 15
    assert (
        against["consensus", "game, video, probes"]["checks"] + against["consensus", "game, image, probes"]["checks"]
        == 15
    )
    assert [each["drawn"]["item"] for each in found["ambiguous"]] == ["c002"]
    assert [each["drawn"]["item"] for each in found["disagreements"]] == ["c001", "c002"]

    Path("ruling.csv").write_text(f"item;label\nc002;{other[grader['c002']]}\n")
    ruled = dualexam("audit", "agreement", "--adjudicated", "ruling.csv", "--json").json
    assert [each["drawn"]["item"] for each in ruled["grader_differs"]] == ["c002"]
    assert ruled["among_labellers"] == found["among_labellers"]
    assert len(ruled["disagreements"]) == 2
    assert "before adjudication: 2" in dualexam("audit", "agreement", "sample").out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,label\nc001,pss\n", "labels-ann.csv:2: unknown label 'pss'. Did you mean 'pass'?"),
        ("item,label\nc999,pass\n", "no item 'c999'"),
        ("item,label\nc001,pass\nc001,fail\n", ":3: c001 has another label"),
        ("item,lable\nc001,pass\n", "Did you mean 'label'?"),
        ("item,label\nc001,\n", "no check is labelled yet"),
    ],
)
def test_a_slip_in_a_labellers_file_is_refused_with_its_line(key, dualexam, write, text, message):
    write("sample/blind/labels-ann.csv", text)
    done = dualexam("audit", "agreement")
    assert done.status == 2
    assert message in done.err


def test_agent_runs_have_nothing_to_label(dualexam):
    dualexam("agent", "--category", "minesweeper", "--agent", "noop", "--limit", 1)
    done = dualexam("audit", "sample")
    assert done.status == 2
    assert "need no labels" in done.err
    assert not Path("sample").exists()


def test_labels_that_are_saved_at_once_are_all_kept_with_their_notes_as_typed():
    notes = {f"c{number:03d}": note for number, note in enumerate(["-1", "'=A1", "'tis", 'a "b", c'] * 3)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda item: save_label(Path("labels-ann.csv"), item, "pass", notes[item]), notes))
    assert read_labels(Path("labels-ann.csv"), notes) == {item: ("pass", note) for item, note in notes.items()}
