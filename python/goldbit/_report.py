"""What the objects that show as tables share."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from goldbit import _native
from goldbit._program import AnyPath


def table(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> str:
    def cell(value: Any) -> str:
        return "" if value is None else f"{value:.5g}" if isinstance(value, float) else html.escape(str(value))

    head = "".join(f"<th>{column}</th>" for column in columns)
    body = "".join("<tr>" + "".join(f"<td>{cell(row[column])}</td>" for column in columns) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


class Report:
    """Prints as the command line does."""

    def __init__(self, text: str, page: str):
        self._text, self._page = text, page

    def __repr__(self) -> str:
        return self._text

    def write_html(self, path: AnyPath) -> None:
        """Writes the self-contained page that `--html` does."""
        _native.write_text(path, self._page)
