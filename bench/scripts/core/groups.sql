SELECT partkey, suppkey, count(*), sum(linenumber), min(price), max(shipdate) FROM lineitem GROUP BY ALL
