"""Writes the corpus's own two data sets, given a folder and a scale."""

import sys
from pathlib import Path

from bench.corpus.data import insurer, shop

for data_set in shop, insurer:
    data_set.generate(Path(sys.argv[1]), float(sys.argv[2]))
