SELECT orderkey, partkey, shipmode, price * (1.0 - discount)
FROM lineitem WHERE receiptdate > commitdate AND quantity < 40.0
