-- Datetimes, which have no native form, between two joins.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();
customer = load_customer();

by_air = FILTER lineitem BY shipmode MATCHES '(REG )?AIR';
joined = JOIN by_air BY orderkey, orders BY orderkey;
timed = FOREACH joined GENERATE custkey,
    DaysBetween(ToDate(receiptdate, 'yyyy-MM-dd', 'UTC'), ToDate(orderdate, 'yyyy-MM-dd', 'UTC')) AS days;
slow = FILTER timed BY days > 90L;
who = JOIN slow BY custkey, customer BY custkey;
segments = FOREACH who GENERATE segment, days;
worst = FOREACH (GROUP segments BY segment) GENERATE group, COUNT(segments), MAX(segments.days);
STORE worst INTO '$out' USING PigStorage('|');
