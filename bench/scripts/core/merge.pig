-- Two large tables, both sorted by the key.
-- Rows as in: hash (stock returns two wrong columns here)
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
orders = LOAD '$data/orders.tbl' USING PigStorage('|') AS (orderkey:long, custkey:long, status:chararray, total:double,
    orderdate:chararray, priority:chararray, clerk:chararray, shippriority:int, comment:chararray);
joined = JOIN lineitem BY orderkey, orders BY orderkey USING 'merge';
picked = FOREACH joined GENERATE lineitem::orderkey, partkey, quantity, price, shipdate, custkey, orderdate, priority;
STORE picked INTO '$out' USING PigStorage('|');
