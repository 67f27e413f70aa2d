"""The lines of the Markdown table."""

from collections.abc import Iterable
from typing import NamedTuple


class Line(NamedTuple):
    workload: str
    measured: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def per_second(rate: float, unit: str = "rows") -> str:
    return f"{rate / 1e6:.2f} M {unit}/s" if rate >= 1e5 else f"{rate:,.0f} {unit}/s"


def compare(
    workload: str,
    rate: float,
    peer: str,
    peer_rate: float,
    target: float | None = None,
    unit: str = "rows",
) -> Line:
    ratio = rate / peer_rate
    beside = f"{peer}: {per_second(peer_rate, unit)}"
    line = Line(workload, per_second(rate, unit), beside, f"{ratio:.2f}")
    if target is None:
        return line
    return line._replace(target=f"≥ {target:g}", verdict=verdict(ratio >= target))


def at_most(workload: str, measured: str, beside: str, ratio: float, target: float) -> Line:
    return Line(
        workload, measured, beside, f"{ratio:.2f}", f"≤ {target:g}", verdict(ratio <= target)
    )


def table(lines: Iterable[Line]) -> str:
    rows = [[name.capitalize() for name in Line._fields]]
    rows += [[cell.replace("|", "\\|") for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
