SELECT suppkey, count(*), count(DISTINCT partkey)
FROM (SELECT DISTINCT suppkey, partkey, shipmode FROM lineitem) GROUP BY suppkey
