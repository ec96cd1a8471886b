SELECT cut.orderkey::long, cut.status, cut.year::int, split_part(cut.priority, '-', 1), split_part(cut.priority, '-', 2), cut.clerk::int
FROM (
    SELECT regexp_extract(line, '^(\d+)\|\d+\|(\w)\|[^|]*\|(\d{4})-\d\d-\d\d\|([^|]*)\|Clerk#(\d+)\|.*',
        ['orderkey', 'status', 'year', 'priority', 'clerk']) AS cut
    FROM lines('orders')
)
