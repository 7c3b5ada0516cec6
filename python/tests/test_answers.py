"""Each function gives what the command does."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

from mexhunt import Move, heap, nim, octal, pure

MATRIX = [[0, 1, 2], [0, 2, 1], [0, 1, 2]]


@pytest.mark.parametrize(
    ("frame", "arguments"),
    [
        (
            lambda: octal.census(digits=2, lead=(0, 4), max_heap=200),
            "octal census --digits 2 --lead 0,4 --max-heap 200",
        ),
        (
            lambda: octal.census(pd.Series(["0.6", "kayles"]), max_heap=200),
            "octal solve 0.6 kayles --max-heap 200",
        ),
        (
            lambda: octal.histogram("0.6", 900, min_heap=5),
            "octal histogram 0.6 --min-heap 5 --max-heap 900",
        ),
        (
            lambda: octal.stats(["0.6", "0.104", "0.3"], 900),
            "octal stats 0.6 0.104 0.3 --max-heap 900",
        ),
        (lambda: heap.census(digits=1, max_heap=99), "heap census --digits 1 --max-heap 99"),
        (lambda: pure.count(range(1, 9), max_value=2), "pure count --length 1..8 --max-value 2"),
        (lambda: pure.count(7), "pure count --length 7"),
    ],
)
def test_frames_are_the_reports(command, frame, arguments):
    pd.testing.assert_frame_equal(frame(), command(arguments))


@pytest.mark.parametrize(
    ("frame", "arguments"),
    [
        (
            lambda: nim.table([1, 3], max_pile=4, players=[3, 4], passes=[0, 1, 5]),
            "nim table --piles 1,3 --max-pile 4 --players 3,4 --passes 0,1,5",
        ),
        (
            lambda: nim.grid(
                range(1, 6), players=[2, 3], passes=range(4), game="last", alliance="li"
            ),
            "nim grid --piles 1..5 --players 2,3 --passes 0..3 --game last --alliance li",
        ),
        (
            lambda: nim.solve(alliance=[[0, 1], [1, 0]], first_player=1),
            "nim solve --alliance 0,1/1,0 --first-player 1",
        ),
    ],
)
def test_nim_frames_are_the_reports_without_the_rules(command, frame, arguments):
    frame = frame()
    pd.testing.assert_frame_equal(frame, command(arguments)[frame.columns])


def test_values(command):
    kayles = octal.values("0.77", max_heap=100)
    assert kayles.dtype == np.int64
    assert kayles.tolist() == command("octal values 0.77 --max-heap 100").value.tolist()
    assert octal.values("kayles", 100, min_heap=70).tolist() == kayles[70:].tolist()
    assert (
        heap.values("0.F6", 99).tolist() == command("heap values 0.F6 --max-heap 99").value.tolist()
    )
    assert heap.values("nim", 2**63, min_heap=2**63 - 1).tolist() == [2**63 - 1, 2**63]


@pytest.mark.parametrize(("subject", "game"), [(octal, "0.77"), (octal, "0.6"), (heap, "lasker")])
def test_a_solution_is_a_row(command, subject, game):
    name = "octal" if subject is octal else "heap"
    row = command(f"{name} solve {game} --max-heap 1000").iloc[0]
    cells = tuple(None if pd.isna(cell) else cell for cell in row)
    assert dataclasses.astuple(subject.solve(game, max_heap=1000)) == cells


def test_a_hunt_ends_with_rows_at_its_time_limit():
    hunt = octal.hunt(["0.77", "0.007"], time_limit=1).set_index("code")
    assert hunt.status.to_dict() == {"0.77": "periodic", "0.007": "open"}


def test_play():
    play = heap.play([("nim", 10**18), ("kayles", 5)])
    assert play.value == 10**18 ^ 4
    assert play.moves == [Move("0.[3]", 10**18, [4])]


def test_pure_periods(command):
    periods = pure.periods(11)
    assert periods.shape == (51, 11)
    assert list(map(tuple, periods.tolist())) == command("pure list --length 11").sequence.tolist()
    assert all(pure.is_period(row) and pure.conjecture_holds(row) for row in periods)
    assert not pure.is_period([1, 2]) and not pure.conjecture_holds([1, 2])
    assert len(pure.periods(11, up_to_symmetry=True)) == pure.count(11).orbits[0]
    assert pure.periods(9, counterexamples=True).shape == (0, 9)
    assert sorted(pure.find(5, first=9).tolist()) == pure.periods(5).tolist()


def test_families():
    assert pure.family("2^n 3 3 2^n 1").first_failure is None
    assert pure.family("2^n 1", start=3).first_failure == 3


def test_nim(command):
    assert nim.value([2, 2, 5], players=3, passes=5) == 0
    row = command(
        "nim value --game last --alliance 0,1,2/0,2,1/0,1,2 --first-player 2 --passes 4 7 1 3"
    ).iloc[0]
    found = nim.analyse(np.array([7, 1, 3]), passes=4, game="last", alliance=MATRIX, first_player=2)
    assert dataclasses.astuple(found) == (row.value, row.winner, row.best_moves.split(), row.play)
    cycle = nim.subtraction({1, 3, 4}, players=3, passes=2)
    row = command("nim subtraction 1,3,4 --players 3 --passes 2").iloc[0]
    assert (cycle.period, cycle.preperiod, tuple(cycle.values)) == (
        row.period,
        row.preperiod,
        row["values"],
    )


def test_nim_says_which_play_it_is() -> None:
    misere, normal = (
        nim.analyse([1, 1, 1], players=2, game="nim", play=play) for play in (None, "normal")
    )
    assert [(it.play, it.winner) for it in (misere, normal)] == [("misere", 1), ("normal", 0)]
    assert nim.solve(3, play="normal").equals(nim.solve(3, alliance="li"))
    with pytest.raises(ValueError, match="is misere, not normal"):
        nim.value([4], alliance=MATRIX, play="normal")


def test_a_hunt_of_heap_games_is_that_of_the_command(command):
    found = heap.hunt(["0.3F", "kayles", "S(2,4,7)"], time_limit=600)
    assert found.equals(command("heap hunt 0.3F kayles S(2,4,7) --time-limit 600s"))
