"""The report, and its display in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

TOPIC_COLUMNS = ("name", "reviews", "share", "mean")


class Report(dict[str, Any]):
    """A report: plain JSON values, under the same keys as in the npm package."""

    def _repr_html_(self) -> str:
        tables = (_format_table(title, rows) for title, rows in self._list_tables() if rows)
        return f"<p>{self['reviews']:,} reviews</p>{''.join(tables)}"

    def _list_tables(self) -> Iterator[tuple[str, Sequence[Mapping[str, Any]]]]:
        yield "Ratings", self["ratings"]
        yield "Statistics", [{"": name, **summary} for name, summary in self["describe"].items()]
        for side in ("complaints", "praise", "requests"):
            topics = self.get("topics", {}).get(side, [])
            yield side.title(), [{key: row.get(key) for key in TOPIC_COLUMNS} for row in topics]
        for name, rows in self["phrases"].items():
            yield f"Phrases: {name}", rows
        for end in ("best", "worst"):
            yield f"Ranking: {end}", self.get("ranking", {}).get(end, [])
        yield "Timeline", self.get("timeline", {}).get("periods", [])
        yield "Problems", self["problems"]


def _format_table(title: str, rows: Sequence[Mapping[str, Any]]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    header = "".join(f"<th>{escape(column)}</th>" for column in columns)
    body = "".join(
        f"<tr>{''.join(_format_cell(row.get(column)) for column in columns)}</tr>" for row in rows
    )
    return f"<table><caption>{escape(title)}</caption><tr>{header}</tr>{body}</table>"


def _format_cell(value: object) -> str:
    text = "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
    return f"<td>{escape(text)}</td>"
