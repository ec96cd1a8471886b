-- DISTINCT rows, then a count of distinct values for each key.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
routes = FOREACH lineitem GENERATE suppkey, partkey, shipmode;
seen = DISTINCT routes;
counted = FOREACH (GROUP seen BY suppkey) { parts = DISTINCT seen.partkey; GENERATE group, COUNT(seen), COUNT(parts); }
STORE counted INTO '$out' USING PigStorage('|');
