"""Whether two readers, or two texts, are copies of each other."""

from collections.abc import Iterator

import pandas as pd

from readscale.corpora.checks import Misfit

# Fewer runs of times, and shorter texts, can be the same by chance.
FEWEST_RUNS, FEWEST_WORDS = 8, 3
MOST_ROWS = 500_000  # of a larger table, only some stretches of words are compared
HARMLESS_SHARE = 0.01  # of the words; speeches may well end with the same line
COPIED_TEXTS = "texts have the same words as another"


def copied_readers(rows: pd.DataFrame, name: str) -> Iterator[Misfit]:
    """Find a reader most of whose runs of three times, in the column `name`, are another's."""
    if "reader" not in rows:
        return
    is_sampled = rows["token"] // 16 % (1 + len(rows) // MOST_ROWS) == 0
    timed = rows.loc[is_sampled & (rows[name] > 0), ["reader", "token", name]]
    timed = timed.sort_values(["reader", "token"], kind="stable")
    later = {step: timed.groupby("reader", observed=True)[name].shift(-step) for step in (1, 2)}
    runs = timed.assign(second=later[1], third=later[2]).dropna()
    runs = runs[(runs[name] != runs["second"]) & (runs["second"] != runs["third"])]
    first = runs.groupby(["token", name, "second", "third"], sort=False)["reader"].transform(
        "first"
    )
    pairs = pd.DataFrame({"copy": runs["reader"], "original": first})[first != runs["reader"]]
    counts = pairs.groupby(["copy", "original"], observed=True).size()
    shares = counts.div(runs["reader"].value_counts(), level="copy")
    if len(copies := counts.index[(shares > 0.5) & (counts >= FEWEST_RUNS)]):
        copy, original = copies[0]
        yield Misfit(
            "reader",
            f"{len(copies):,} of the readers have exactly the times of another",
            f"Reader {copy} is a copy of reader {original}",
            "Remove the copy's file or rows",
        )


def originals(words: pd.DataFrame) -> pd.Series:
    """Map each text to the first that has the same words. `words` must be in the texts' order."""
    by_text = words["word"].astype("str").groupby(words["text"].astype("str"), sort=False)
    spelt = by_text.agg(" ".join)
    spelt = spelt.where(by_text.size() >= FEWEST_WORDS, "\0" + spelt.index)
    return spelt.index.to_series().groupby(spelt).transform("first")


def copied_texts(words: pd.DataFrame, rows: pd.DataFrame) -> Iterator[str]:
    """Find texts with the same words. An item's conditions may well differ in something else."""
    if "item" in rows:
        words = words[words["text"].isin(rows.drop_duplicates("item")["text"].astype("str"))]
    first = originals(words)
    copies = first.index[first != first.index]
    if words["text"].isin(copies).mean() > HARMLESS_SHARE:
        yield (
            f"{len(copies):,} of the {len(first):,} {COPIED_TEXTS}, but count as different. "
            "A held-out text has then been fitted to as well, and the intervals are too narrow. If "
            "they are the same item, give them one name."
        )
