-- A self-join: the pairs of brands in one order.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
part = load_part();

bulk = FILTER lineitem BY quantity >= 30;
branded = JOIN bulk BY partkey, part BY partkey USING 'replicated';
one = FOREACH branded GENERATE orderkey AS orderkey, brand AS brand;
another = FOREACH branded GENERATE orderkey AS orderkey, brand AS brand;
pairs = JOIN one BY orderkey, another BY orderkey;
ordered = FILTER pairs BY one::brand < another::brand;
counts = FOREACH (GROUP ordered BY (one::brand, another::brand)) GENERATE FLATTEN(group), COUNT(ordered);
STORE counts INTO '$out' USING PigStorage('|');
