from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest

import mexhunt


def read(tmp_path, text, **hints):
    (tmp_path / "table").write_text(text, encoding="utf-8")
    return mexhunt.read_report(tmp_path / "table", **hints)


def test_codes_are_strings_and_periods_stay_whole(tmp_path):
    frame = read(tmp_path, "code,period\n.77,12\n0.6,\n4.0,9007199254740993\n")
    assert frame.columns.tolist() == ["code", "period"]
    assert frame.code.tolist() == ["0.77", "0.6", "4.0"]
    assert frame.period.tolist() == [12, pd.NA, 2**53 + 1]


@pytest.mark.parametrize("form", ["table", "markdown", "jsonl"])
def test_every_format_gives_the_same_frame(command, form):
    question = "pure list --length 5"
    frame = command(question)
    assert frame.primitive.tolist() == [False, True, True]
    pd.testing.assert_frame_equal(command(f"{question} --format {form}"), frame)


def test_a_report_with_no_rows_has_its_columns(command):
    frame = command("pure list --length 5 --counterexamples")
    assert frame.shape == (0, 5)


def test_a_bfile_takes_its_game(tmp_path):
    with pytest.warns(UserWarning, match="read as heap and value"):
        frame = read(tmp_path, "0 0\n1 1\n2 2\n", game="kayles")
    assert frame.to_numpy().tolist() == [["0.77", 0, 0], ["0.77", 1, 1], ["0.77", 2, 2]]


def test_a_bfile_takes_any_heap_game(tmp_path: Path) -> None:
    frame = read(tmp_path, "0 0\n1 1\n", game="0.F6", header=["heap", "value"])
    assert frame.code.tolist() == ["0.F6", "0.F6"]


def test_one_shard_is_refused(command: Callable[[str], pd.DataFrame]) -> None:
    with pytest.raises(ValueError, match="one shard"):
        command("pure count --length 9 --shard 1/3")


def test_what_is_left_out_or_wrong_is_named(tmp_path):
    with pytest.warns(UserWarning, match="`finder` is left out"):
        read(tmp_path, "code,period,finder\n0.77,12,unknown\n")
    with pytest.raises(ValueError, match="line 3"):
        read(tmp_path, "code,period\n0.77,12\n0.07,many\n")
    with pytest.raises(FileNotFoundError, match="missing.csv"):
        mexhunt.read_report(tmp_path / "missing.csv")
