from os import PathLike

from pandas import DataFrame

__version__: str

def read_report(
    path: str | PathLike[str], *, game: str | None = None, header: list[str] | None = None
) -> DataFrame: ...
