-- The ten most valuable orders of one segment that had not shipped by a date (TPC-H query 3).
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default DAY '1995-03-15'
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();
customer = load_customer();

builders = FILTER customer BY segment == 'BUILDING';
placed = FILTER orders BY orderdate < '$DAY';
waiting = FILTER lineitem BY shipdate > '$DAY';
theirs = JOIN builders BY custkey, placed BY custkey;
lines = JOIN theirs BY orderkey, waiting BY orderkey;
values = FOREACH lines GENERATE placed::orderkey AS orderkey, orderdate, ROUND(price * (1 - discount) * 100) AS cents;
totals = FOREACH (GROUP values BY (orderkey, orderdate)) GENERATE FLATTEN(group), SUM(values.cents) AS cents;
ranked = ORDER totals BY cents DESC, orderkey;
top = LIMIT ranked 10;
STORE top INTO '$out' USING PigStorage('|');
