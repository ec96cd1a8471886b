SELECT nationkey, segment, orderdate[1:4] AS year, sum(quantity::long) AS units
FROM lineitem JOIN orders USING (orderkey) JOIN customer USING (custkey)
WHERE orderdate >= '1995-01-01'
GROUP BY ALL ORDER BY units DESC, nationkey, segment, year LIMIT 10
