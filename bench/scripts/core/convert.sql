SELECT * EXCLUDE (rest) FROM lineitem
