SELECT custkey, '{' || string_agg('(' || orderdate || ',' || total || ')', ',' ORDER BY orderdate, orderkey) || '}',
    string_agg(status, '>' ORDER BY orderdate, orderkey)
FROM orders GROUP BY custkey
