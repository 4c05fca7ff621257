"""report_job.py ENGINE FILE FIELDS STOPWORDS: times the report under NLTK's rules; prints JSON.

FIELDS and STOPWORDS are JSON. Imports and starting a cluster are not timed.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

PHRASE_COUNT = 20
Job = Callable[[], dict[str, Any]]


def prepare_starfold(path: str, _fields: dict[str, str], _stopwords: list[str]) -> Job:
    import starfold

    return lambda: starfold.analyze(path, text_rules="nltk", progress=False)


def prepare_dask(path: str, _fields: dict[str, str], _stopwords: list[str]) -> Job:
    from distributed import Client, get_task_stream

    import starfold.dask

    client = Client(n_workers=os.cpu_count(), threads_per_worker=1, dashboard_address=None)

    def run() -> dict[str, Any]:
        with get_task_stream(client) as stream:
            report = starfold.dask.analyze(path, text_rules="nltk")
        # Every task's result is counted, although some stay on the worker that merges them.
        return {**report, "partialBytes": sum(task["nbytes"] for task in stream.data)}

    return run


def prepare_polars(path: str, fields: dict[str, str], stopwords: list[str]) -> Job:
    import polars as pl

    def run() -> dict[str, Any]:
        up, votes = pl.col(fields["helpful"]), pl.col(fields["votes"])
        reviews = (
            pl.scan_csv(path)
            .select(
                stars=fields["rating"],
                ratio=pl.when((votes > 0) & (up <= votes)).then(up / votes),
                size=pl.col(fields["text"]).str.len_chars(),
                body=fields["text"],
            )
            .collect()
        )
        reviews.select("stars", "ratio", "size").describe(interpolation="linear")
        reviews.group_by(pl.col("ratio") > 0.75).agg(pl.col("size").mean())
        word = pl.col("word")
        counts = (
            reviews.lazy()
            .with_row_index("id")
            .select("id", "stars", word=pl.col("body").str.to_lowercase().str.extract_all(r"\w+"))
            .explode("word")
            .filter(~word.is_in(stopwords))
            .with_columns(word.cast(pl.Categorical))
            .with_columns(previous=word.shift())
            .filter(pl.col("id") == pl.col("id").shift())
            .unique(["id", "previous", "word"])
            .group_by("previous", "word")
            .agg(
                all=pl.len(),
                positive=(pl.col("stars") > 3).sum(),
                negative=(pl.col("stars") < 3).sum(),
            )
            .collect(engine="streaming")
        )
        phrase = pl.format("{} {}", "previous", "word")
        return {
            "ratings": reviews.group_by(value="stars").len("count").sort("value").to_dicts(),
            "phrases": {
                name: counts.top_k(PHRASE_COUNT, by=name)
                .select(phrase=phrase, reviews=name)
                .sort("reviews", descending=True)
                .to_dicts()
                for name in ("all", "positive", "negative")
            },
        }

    return run


def prepare_duckdb(path: str, fields: dict[str, str], stopwords: list[str]) -> Job:
    import duckdb

    def query(sql: str, *parameters: object) -> list[dict[str, Any]]:
        cursor = duckdb.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def run() -> dict[str, Any]:
        stars, up, votes, body = (
            f'"{fields[role]}"' for role in ("rating", "helpful", "votes", "text")
        )
        query(
            f"""CREATE TABLE reviews AS SELECT {stars} AS stars, {body} AS body, length({body}) AS size,
            CASE WHEN {votes} > 0 AND {up} <= {votes} THEN {up} / {votes} END AS ratio FROM read_csv(?)""",
            path,
        )
        query("""SELECT avg(COLUMNS(* EXCLUDE body)), stddev(COLUMNS(* EXCLUDE body)),
            quantile_cont(COLUMNS(* EXCLUDE body), [0, 0.25, 0.5, 0.75, 1]) FROM reviews""")
        query("SELECT ratio > 0.75, avg(size) FROM reviews GROUP BY 1")
        query(
            r"""CREATE TABLE counts AS SELECT previous, word, count(*) AS "all",
              count(*) FILTER (stars > 3) AS positive, count(*) FILTER (stars < 3) AS negative
            FROM (SELECT DISTINCT id, stars, word,
                CASE WHEN lag(id) OVER () = id THEN lag(word) OVER () END AS previous
              FROM (SELECT rowid AS id, stars,
                unnest(regexp_extract_all(lower(body), '[\pL\pN_]+')) AS word FROM reviews)
              WHERE word NOT IN (SELECT unnest(?)))
            WHERE previous IS NOT NULL GROUP BY ALL""",
            stopwords,
        )
        return {
            "ratings": query(
                "SELECT stars AS value, count(*) AS count FROM reviews GROUP BY 1 ORDER BY 1"
            ),
            "phrases": {
                name: query(f"""SELECT previous || ' ' || word AS phrase, "{name}" AS reviews
                    FROM counts ORDER BY reviews DESC LIMIT {PHRASE_COUNT}""")
                for name in ("all", "positive", "negative")
            },
        }

    return run


ENGINES = {
    "starfold": prepare_starfold,
    "dask": prepare_dask,
    "polars": prepare_polars,
    "duckdb": prepare_duckdb,
}

if __name__ == "__main__":
    engine, path, fields, stopwords = sys.argv[1:]
    job = ENGINES[engine](path, json.loads(fields), json.loads(stopwords))
    start = time.perf_counter()
    value = job()
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "value": value}))
