SELECT orderkey, partkey, quantity, price, shipdate, custkey, orderdate, priority
FROM lineitem JOIN orders USING (orderkey)
