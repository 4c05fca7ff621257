import gzip
import json
import multiprocessing
import pickle
import signal
import sys
import threading
import zipfile
from collections import Counter
from pathlib import Path

import fsspec
import pandas as pd
import pyarrow as pa
import pytest

import starfold

CORPUS = Path(__file__).parents[3] / "shared/corpus"
FIGURES = ("reviews", "ratings", "sentiment", "describe", "phrases")


def get_figures(report):
    return {key: report[key] for key in FIGURES}


def test_counts_and_statistics_equal_those_of_pandas(records, reviews_path):
    report = starfold.analyze(reviews_path)
    expected = Counter(record["rating"] for record in records)
    assert {row["value"]: row["count"] for row in report["ratings"]} == expected
    ratings = pd.DataFrame(records)["rating"]
    assert report["describe"]["rating"] == pytest.approx(ratings.describe().to_dict())


def test_report_equals_that_of_the_npm_package(reviews_path, analyze_with_npm):
    recipe = {"version": 1, "selection": {"from": "2024-02-01"}}
    options = {"include": ["topics", "timeline", "ranking", "complaints"], "recipe": recipe}
    [expected] = analyze_with_npm([reviews_path], **options, threads=1)
    assert expected["topics"]["complaints"]
    assert starfold.analyze(reviews_path, **options, threads=1) == expected


@pytest.mark.skipif(not CORPUS.exists(), reason="needs ../shared/corpus")
def test_corpus_reports_equal_those_of_the_npm_package(analyze_with_npm):
    paths = sorted(CORPUS.glob("*/*"))
    for path, expected in zip(paths, analyze_with_npm(paths, threads=1), strict=True):
        actual = starfold.analyze(path, threads=1)
        if path.name.startswith(("zh_", "ja_")):
            del actual["phrases"], expected["phrases"]
        assert actual == expected, path.name


def test_every_kind_of_input_gives_the_same_figures(records, reviews_path, tmp_path):
    data, frame = reviews_path.read_bytes(), pd.DataFrame(records)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(data))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("inner/a.csv", data)
        archive.writestr("README.md", "Notes")
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_parquet(tmp_path / "partitioned", partition_cols=["rating"])
    frame[:1000].to_json(tmp_path / "part-0.jsonl", orient="records", lines=True)
    frame[1000:].to_json(tmp_path / "part-1.jsonl", orient="records", lines=True)
    fsspec.filesystem("memory").pipe("/a.csv", data)
    paths = ["a.csv.gz", "a.zip", "a.parquet", "partitioned", "part-*.jsonl"]
    expected = get_figures(starfold.analyze(reviews_path))
    for inputs in [*(tmp_path / path for path in paths), "memory://a.csv", frame, pa.table(frame)]:
        actual = get_figures(starfold.analyze(inputs))
        for measure, summary in actual.pop("describe").items():
            assert summary == pytest.approx(expected["describe"][measure]), str(inputs)
        assert actual.items() <= expected.items(), str(inputs)


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16"])
def test_encoding_is_detected(tmp_path, encoding):
    text = "Świetna kawa, szybka wysyłka i dobra jakość, chętnie zamówię ją ponownie"
    path = tmp_path / "a.csv"
    path.write_text("rating;text\n" + f"5;{text}\n" * 20, encoding=encoding)
    phrases = [row["phrase"] for row in starfold.analyze(path)["phrases"]["all"]]
    assert "szybka wysyłka" in phrases


def test_memory_budget_changes_nothing(reviews_path):
    options = {"blocksize": 20_000, "include": ["timeline", "ranking"]}
    expected = starfold.analyze(reviews_path, **options)
    assert starfold.analyze(reviews_path, **options, memory_budget=1) == expected


@pytest.mark.parametrize(
    ("options", "code", "pattern"),
    [
        ({"include": ["nonsense"]}, "invalid-argument", "nonsense"),
        ({"txet_rules": "nltk"}, "invalid-argument", "txetRules"),
        ({"fields": {"rating": "ratnig"}}, "unknown-field", 'Did you mean "rating"'),
        ({"recipe": "{"}, "invalid-recipe", "EOF"),
        ({"recipe": {"version": 99}}, "invalid-recipe", "99"),
        ({"threads": 0}, "invalid-argument", "threads"),
    ],
)
def test_invalid_options_raise_with_a_code(reviews_path, options, code, pattern):
    with pytest.raises(starfold.StarfoldError, match=pattern) as raised:
        starfold.analyze(reviews_path, **options)
    assert pickle.loads(pickle.dumps(raised.value)).code == code


def test_unreadable_inputs_raise_with_a_code(reviews_path, tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(reviews_path.read_bytes())[:5000])
    codes = {
        "absent.csv": "file-not-found",
        "empty.csv": "empty-file",
        "cut.csv.gz": "truncated-input",
    }
    for name, code in codes.items():
        with pytest.raises(starfold.StarfoldError) as raised:
            starfold.analyze(tmp_path / name)
        assert raised.value.code == code


def test_errors_omit_the_secrets_of_a_url():
    with pytest.raises(starfold.StarfoldError) as raised:
        starfold.analyze("memory://user:secret@host/absent.csv?token=secret")
    assert "secret" not in str(raised.value)
    assert "host/absent.csv" in str(raised.value)


def test_interrupt_stops_a_job_that_has_released_the_gil(reviews_path):
    # A background process starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread runs only if the job releases the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        starfold.analyze([reviews_path] * 2000)
    assert starfold.analyze(reviews_path)["reviews"] == 3000


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_does_not_wait_for_the_parents_threads(reviews_path):
    starfold.analyze(reviews_path)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(starfold.analyze, [reviews_path]).get(60)["reviews"] == 3000


def test_notebook_display_escapes_text(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(
        json.dumps({"rating": 5, "text": "fine tea"})
        + "\n<script>\n"
        + json.dumps({"rating": 1, "text": "bad tea"})
    )
    html = starfold.analyze(path)._repr_html_()
    assert "<td>fine tea</td>" in html
    assert "&lt;script&gt;" in html
    assert "<script>" not in html
