-- Stock's join of the same kind.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.head' USING PigStorage('|')
    AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
part = LOAD '$data/part.tbl' USING PigStorage('|') AS (partkey:long, name:chararray, maker:chararray, brand:chararray);
joined = JOIN lineitem BY partkey, part BY partkey USING 'replicated';
picked = FOREACH joined GENERATE orderkey, quantity, price, shipdate, name, brand;
STORE picked INTO '$out' USING PigStorage('|');
