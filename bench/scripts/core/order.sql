SELECT * EXCLUDE (rest) FROM lineitem ORDER BY shipdate, price DESC, orderkey, linenumber
