"""Counts, statistics, phrases and topics from review files. `starfold.dask` runs them on Dask."""

from starfold._analyze import analyze
from starfold._errors import StarfoldError
from starfold._report import Report

__all__ = ["Report", "StarfoldError", "analyze"]
