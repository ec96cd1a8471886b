-- 800,000 keys, scattered through the file.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
supplied = FOREACH (GROUP lineitem BY (partkey, suppkey)) GENERATE FLATTEN(group), COUNT(lineitem), SUM(lineitem.linenumber),
    MIN(lineitem.price), MAX(lineitem.shipdate);
STORE supplied INTO '$out' USING PigStorage('|');
