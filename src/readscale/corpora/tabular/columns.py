"""Decides what each column of a table is, from its name."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from readscale.corpora.layout import COVARIATE
from readscale.errors import ReadscaleError
from readscale.measures import MEASURES

# For each role, ranks of names. The first rank that the header has wins, and two names of one rank
# are ambiguous. Letter case, spaces and punctuation do not count.
USUAL_NAMES = {
    "reader": [
        "reader reader_id uniform_id",
        "participant participant_id subject subject_id subj subj_id subj_nr sub subid pp_nr ppt"
        " participant_number subject_nr worker_id",
        "recording_session_label",
    ],
    "text": [
        "text_id unique_paragraph_id",
        "text",
        "trialid",
        "item item_id item_nr item_number story story_id passage passage_id paragraph_id article"
        " article_id stimulus_id",
    ],
    "sentence": [
        "sentence_id sentence_number sentence_num sent_id sentnum sent_nr sentence_nr",
        "sentence",
    ],
    "position": [
        "position",
        "ia_id ianum current_fix_interest_area_id",
        "word_position word_pos word_number wordnum word_nr word_n word_no word_index word_id zone"
        " text_pos word_id_within_trial",
    ],
    "word": ["ia_label current_fix_interest_area_label", "word", "ia"],
    "separator": ["separator"],
    **{name: list(measure.column_names) for name, measure in MEASURES.items()},
    "fixation": ["current_fix_duration fix_duration fixation_duration"],
    "fixation_index": ["current_fix_index fixation_index fix_index fixid"],
    "onset": ["current_fix_start"],
    "first_pass_skip": ["first_pass_skip ia_skip firstrun.skip"],
    "condition": ["condition", "cond"],
    "region": ["region", "roi"],
    # Of a file of scores.
    "token": ["token"],
    "score": ["surprisal surp logprob log_probability probability prob cloze cloze_probability"],
}

Chosen = Mapping[str, Sequence[str]]


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", name).casefold())


def count_known(cells: Sequence[str], roles: Collection[str], chosen: Chosen) -> int:
    usual = " ".join(rank for role in roles for rank in USUAL_NAMES.get(role, ())).split()
    known = {plain(name) for name in [*usual, *(n for names in chosen.values() for n in names)]}
    return len(known & set(map(plain, cells)) - {""})


def assign_roles(
    header: Sequence[str], roles: Collection[str], chosen: Chosen
) -> dict[str, list[int]]:
    """The columns of each role: those chosen, and for other `roles` those with a usual name."""
    found = {role: [_named(header, role, n) for n in names] for role, names in chosen.items()}
    # A column that chooses rows, or is kept as a covariate, may have a role as well.
    shared = ("where/", COVARIATE)
    taken = {index for role in found if not role.startswith(shared) for index in found[role]}
    free = {index: plain(name) for index, name in enumerate(header) if index not in taken}
    for role in roles:
        ranks = USUAL_NAMES.get(role, [])
        if role == "total" and "firstrundur" in free.values():
            ranks = [*ranks, "dur"]  # only in MECO's company does this say which duration
        if role == "self_paced" and (
            "currentfixduration" in free.values() or "iaid" in free.values()
        ):
            ranks = ranks[:1]  # in an eye tracker's report, RT is that of the whole trial
        # The user may have named the condition as a part of the text.
        pool = dict(enumerate(map(plain, header))) if role == "condition" else free
        for rank in [] if role in chosen else ranks:
            names = set(map(plain, rank.split()))
            if hits := [index for index, name in pool.items() if name in names]:
                found[role] = [_only(header, role, hits)]
                break
    for role, indices in found.items():
        if len(indices) > 1 and role not in ("reader", "text", "sentence", "condition"):
            raise ReadscaleError(f"the {role} can have only one column")
    if found.get("condition") and "text" in found:  # a text is an item in one condition
        found["text"] = [at for at in found["text"] if at not in found["condition"]]
    return {role: indices for role, indices in found.items() if indices}


def _named(header: Sequence[str], role: str, name: str) -> int:
    hits = [index for index, cell in enumerate(header) if cell == name]
    hits = hits or [i for i, cell in enumerate(header) if plain(cell) == plain(name) != ""]
    if not hits:
        raise ReadscaleError(f"there is no column {name!r}. {listed(header)}")
    return _only(header, role, hits)


def _only(header: Sequence[str], role: str, hits: list[int]) -> int:
    names = [header[index].strip() for index in hits]
    if len(set(names)) < len(names):
        raise ReadscaleError(f"two columns are called {names[0]}. Rename one")
    if len(hits) > 1:
        raise ReadscaleError(f"{' or '.join(names)} could be the {role}. {how_to_name(role)}")
    return hits[0]


def how_to_name(role: str) -> str:
    return f"Name its column, as in --column {role}=NAME"


def listed(header: Sequence[str]) -> str:
    names = [name.strip()[:40] for name in header if name.strip()]
    return f"The columns are: {', '.join(names[:80]) or 'none'}{', …' * (len(names) > 80)}"
