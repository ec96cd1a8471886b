-- Pairs of parts in one order, by flattening a bag twice.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();

lines = FOREACH lineitem GENERATE orderkey, partkey % 500 AS family;
pairs = FOREACH (GROUP lines BY orderkey) GENERATE FLATTEN(lines.family) AS one, FLATTEN(lines.family) AS other;
ordered = FILTER pairs BY one < other;
counts = FOREACH (GROUP ordered BY (one, other)) GENERATE FLATTEN(group), COUNT(ordered);
STORE counts INTO '$out' USING PigStorage();
