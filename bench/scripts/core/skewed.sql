SELECT orders.orderkey, partkey, quantity, price, shipdate, custkey, orderdate, priority
FROM lineitem JOIN orders ON if(partkey % 5 < 2, 7, lineitem.orderkey) = orders.orderkey
