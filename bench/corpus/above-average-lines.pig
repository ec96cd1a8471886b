-- A scalar: the lines worth well over the mean, with their parts.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();
part = load_part();

totals = FOREACH orders GENERATE ROUND(total) AS total;
mean = FOREACH (GROUP totals ALL) GENERATE AVG(totals.total) / 4 AS line;
large = FILTER lineitem BY price > 1.5 * mean.line;
joined = JOIN large BY partkey, part BY partkey;
result = FOREACH joined GENERATE orderkey, linenumber, name, price, ROUND(100 * price / mean.line) AS percent;
STORE result INTO '$out' USING PigStorage('|');
