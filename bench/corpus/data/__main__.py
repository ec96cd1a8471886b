"""Writes the corpus's own three data sets, given a folder and a scale."""

import sys
from pathlib import Path

from bench.corpus.data import insurer, logs, shop

for data_set in shop, insurer, logs:
    data_set.generate(Path(sys.argv[1]), float(sys.argv[2]))
