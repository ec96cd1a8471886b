-- Stock's join of the same kind. It uses every column of the right side, since pruning one gives wrong rows.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.head' USING PigStorage('|')
    AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
orders = LOAD '$data/orders.tbl' USING PigStorage('|')
    AS (orderkey:long, custkey:long, status:chararray, total:double, orderdate:chararray, priority:chararray);
joined = JOIN lineitem BY orderkey, orders BY orderkey USING 'merge';
picked = FOREACH joined GENERATE partkey, quantity, price, shipdate, custkey, status, total, orderdate, priority;
STORE picked INTO '$out' USING PigStorage('|');
