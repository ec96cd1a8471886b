SELECT orderkey, quantity, price, shipdate, part.name, brand, supplier.name, nationkey
FROM lineitem JOIN part USING (partkey) JOIN supplier USING (suppkey)
