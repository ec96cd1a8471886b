SELECT orderkey, priority, coalesce(items, 0), coalesce(late, 0), if(late > 0, 'late', 'on time')
FROM orders LEFT JOIN (
    SELECT orderkey, count(*) AS items, count(*) FILTER (receiptdate > commitdate) AS late FROM lineitem GROUP BY orderkey
) USING (orderkey)
