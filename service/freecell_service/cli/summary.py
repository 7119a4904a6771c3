"""What a sweep or a survey says when it ends."""

from freecell_service.batch.tally import VERDICTS, Tally
from freecell_service.cli.framework import Status
from freecell_service.cli.words import counted


def status_of(tally: Tally) -> Status:
    return Status.UNKNOWN if tally.counts["unknown"] else Status.YES


def summary_as_json(tally: Tally) -> dict[str, object]:
    counts = {verdict: tally.counts[verdict] for verdict in VERDICTS}
    return {**counts, "win_rate_interval": list(tally.win_rate_interval())}


def summary_in_words(tally: Tally, seconds: float, resumed: int, store: str) -> str:
    counts = ", ".join(f"{tally.counts[verdict]:,} {verdict}" for verdict in VERDICTS)
    first, *others = tally.deals.runs
    title = counted(len(tally.deals), "listed deal") if others else f"Deals {first[0]}-{first[-1]}"
    lines = [f"{title}: {counts}."]
    for verdict, numbers in tally.lowest.items():
        if numbers:
            rest = tally.counts[verdict] - len(numbers)
            lines.append(
                f"{verdict.capitalize()}: {' '.join(map(str, numbers))}" + f" and {rest:,} more" * bool(rest)
            )
    earlier = f"; the {store} already had {resumed:,}" if resumed else ""
    lines.append(f"Searched {counted(tally.total - resumed, 'deal')} in {seconds:.1f} s{earlier}.")
    return "\n".join([*lines, _win_rate(tally)])


def _win_rate(tally: Tally) -> str:
    """With enough digits to tell one deal from none."""
    counts, total = tally.counts, tally.total
    digits = max(0, len(str(total - 1)) - 2)
    least, most = (f"{won / total:.{digits}%}" for won in (counts["solvable"], total - counts["unsolvable"]))
    interval = "95% interval: " + " to ".join(f"{end:.{digits + 1}%}" for end in tally.win_rate_interval())
    if counts["unknown"]:
        return f"Win rate: {least} to {most}, as the unknown deals may go either way ({interval})."
    rare = min(("solvable", "unsolvable"), key=lambda verdict: counts[verdict])
    odds = f"; one deal in {total / counts[rare]:,.0f} is {rare}" if 0 < counts[rare] <= total / 10 else ""
    return f"Win rate: {least} ({interval}){odds}."
