import gzip
import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client, WorkerPlugin

import starfold
import starfold.dask

# About 100 partitions, so that there can be 64 splits.
OPTIONS = {"blocksize": 3000, "include": ["timeline", "ranking", "topics"]}


@pytest.fixture(scope="module", autouse=True)
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**settings, dashboard_address=None) as client:
        yield client


@pytest.fixture(scope="module")
def expected(reviews_path):
    return starfold.analyze(reviews_path, **OPTIONS, threads=1)


@pytest.mark.parametrize("npartitions", [1, 7, 64])
def test_report_equals_that_of_one_process(reviews_path, expected, npartitions):
    assert starfold.dask.analyze(reviews_path, **OPTIONS, npartitions=npartitions) == expected


class ExitDuringPass(WorkerPlugin):
    """Ends the first worker process that starts its fifth `_map_split` task."""

    def __init__(self, marker):
        self.marker = marker
        self.task_count = 0

    def transition(self, key, start, finish, **_details):
        self.task_count += finish == "executing" and "map_split" in str(key)
        if self.task_count == 5 and not self.marker.exists():
            self.marker.touch()
            os._exit(1)


def test_report_survives_the_death_of_a_worker(client, reviews_path, expected, tmp_path):
    marker = tmp_path / "has-exited"
    client.register_plugin(ExitDuringPass(marker), name="exit")
    actual = starfold.dask.analyze(reviews_path, **OPTIONS, npartitions=16)
    client.unregister_worker_plugin("exit")
    assert marker.exists()
    assert actual == expected


def test_files_are_reconciled_as_in_one_process(records, reviews_path, tmp_path):
    on_ten = [
        {**record, "rating": 2 * record["rating"], "product_id": 7} for record in records[:500]
    ]
    lines = "".join(f"{json.dumps(record)}\n" for record in on_ten)
    (tmp_path / "a.csv").write_bytes(reviews_path.read_bytes())
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(f"{lines}not JSON\n".encode()))
    (tmp_path / "c.csv").touch()
    (tmp_path / "_SUCCESS").touch()
    options = {"blocksize": 20_000, "include": ["ranking"], "text_rules": "nltk"}
    expected = starfold.analyze(tmp_path, **options, threads=1)
    assert (expected["reviews"], len(expected["problems"]) >= 3) == (3500, True)
    assert starfold.dask.analyze(tmp_path, **options, npartitions=5) == expected


def test_a_phrase_that_leads_in_no_split_is_found(tmp_path):
    for part in range(4):
        texts = [f"local{'abcd'[part]} phrase"] * 10 + ["shared phrase"] * 4
        pd.DataFrame({"rating": 5, "text": texts}).to_csv(tmp_path / f"{part}.csv", index=False)
    [top] = starfold.dask.analyze(tmp_path, phrases=1)["phrases"]["all"]
    assert (top["phrase"], top["reviews"]) == ("shared phrase", 16)


def test_other_analyses_are_refused_by_name(reviews_path):
    with pytest.raises(starfold.StarfoldError, match='"trends" cannot run on Dask'):
        starfold.dask.analyze(reviews_path, include=["trends"])


def test_read_bag_splits_at_record_boundaries(records, reviews_path):
    bag = starfold.dask.read_bag(reviews_path, blocksize=3000, npartitions=7)
    assert (bag.npartitions, bag.compute()) == (7, records)


def test_read_dataframe_types_columns_by_all_values(tmp_path):
    rows = [{"n": index, "x": index, "tags": ["a"]} for index in range(200)]
    rows.append({"x": 0.5, "late": "text"})
    path = tmp_path / "a.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    frame = starfold.dask.read_dataframe(path, blocksize=500, npartitions=4).compute()
    dtypes = {"n": "Int64", "x": "float64", "tags": "object", "late": "string"}
    assert frame.dtypes.astype(str).to_dict() == dtypes
    assert (frame["n"].sum(), frame["x"].iloc[-1], frame["tags"].iloc[0]) == (19_900, 0.5, ["a"])


def test_documented_snippets_run(reviews_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reviews.csv").write_bytes(reviews_path.read_bytes())
    Path("reviews").mkdir()
    Path("reviews/0.csv.gz").write_bytes(gzip.compress(reviews_path.read_bytes()))
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    snippets = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert snippets
    for snippet in snippets:
        exec(snippet, {"__name__": "snippet"})  # noqa: S102
