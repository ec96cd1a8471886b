-- A full sort, with every column stored.
-- Same as stock: order
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
sorted = ORDER lineitem BY shipdate, price DESC, orderkey, linenumber PARALLEL 2;
STORE sorted INTO '$out' USING PigStorage('|');
