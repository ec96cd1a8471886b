"""The generators of the two data sets besides TPC-H."""
