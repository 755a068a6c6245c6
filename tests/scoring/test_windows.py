from hypothesis import given
from hypothesis import strategies as st

from readscale.scoring.packing import pack_rows
from readscale.scoring.windows import Window, cut_windows, plan_windows


def test_windows_advance_by_half():
    assert list(plan_windows(9, 4)) == [(0, 0, 4), (2, 4, 6), (4, 6, 8), (6, 8, 9)]
    assert list(plan_windows(4, 4)) == [(0, 0, 4)]
    assert list(plan_windows(0, 4)) == []


@given(st.integers(0, 80), st.integers(2, 20))
def test_every_position_is_read_once_with_half_a_window_before_it(length, size):
    windows = list(plan_windows(length, size))
    assert [p for _, first, end in windows for p in range(first, end)] == list(range(length))
    assert all(end - begin <= size for begin, _, end in windows)
    assert all(first - begin >= size // 2 for begin, first, _ in windows[1:])


def test_the_start_token_opens_every_window_unless_the_scheme_says_not():
    ids, targets = list(range(100, 112)), list(range(101, 113))
    restarted = list(cut_windows(ids, targets, 4, restart=True))
    assert [window.ids[0] for window in restarted] == [100] * 5
    assert restarted[1] == Window((100, 103, 104, 105), [105, 106])
    plain = cut_windows(ids, targets, 4, restart=False)
    assert [window.ids[0] for window in plain] == [100, 102, 104, 106, 108]


def test_windows_that_hold_only_context_are_not_run():
    assert list(cut_windows(range(9), [9], 4, restart=False)) == [Window((6, 7, 8), [9])]


def test_a_shared_prefix_is_laid_out_once():
    (row,) = pack_rows([Window((1, 4), [9]), Window((1, 2, 3), [8]), Window((1, 2), [3])], 10)
    assert (row.ids, row.depths, row.ends) == ([1, 2, 3, 4], [0, 1, 2, 1], [4, 3, 3, 4])


sequences = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=7).map(tuple), max_size=12)


@given(sequences, st.integers(0, 14))
def test_each_read_sees_exactly_its_own_window(all_ids, tree_size):
    rows = pack_rows([Window(ids, [index]) for index, ids in enumerate(all_ids)], tree_size)
    seen = {}
    for row in rows:
        assert len(row.ids) <= tree_size or not row.branches
        for slot, target, index in zip(
            row.read_slots, row.read_targets, row.read_indices, strict=True
        ):
            visible = [j for j in range(slot + 1) if slot < row.ends[j]]
            assert [row.depths[j] for j in visible] == list(range(len(visible)))
            assert target == index
            seen[index] = tuple(row.ids[j] for j in visible)
    assert seen == dict(enumerate(all_ids))
