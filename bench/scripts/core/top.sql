SELECT partkey, orderkey, price, shipdate FROM lineitem
QUALIFY row_number() OVER (PARTITION BY partkey ORDER BY price DESC, orderkey, linenumber) <= 3
