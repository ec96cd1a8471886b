-- A semi-join: the orders of which anything came back.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();

returned = FILTER lineitem BY returnflag == 'R';
returned_keys = FOREACH returned GENERATE orderkey;
keys = DISTINCT returned_keys;
matched = JOIN orders BY orderkey, keys BY orderkey;
result = FOREACH matched GENERATE orders::orderkey, custkey, total, orderdate, REPLACE(clerk, 'Clerk#0*', '');
STORE result INTO '$out' USING PigStorage('|');
