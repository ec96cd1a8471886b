-- The merge join as a function.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
DEFINE orders pigiron.MergeJoin('$data/orders.tbl',
    'orderkey:long, custkey:long, status:chararray, total:double, orderdate:chararray, priority:chararray',
    'orderkey', 'inner', '|');
lineitem = LOAD '$data/lineitem.head' USING PigStorage('|')
    AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
joined = FOREACH lineitem GENERATE partkey, quantity, price, shipdate, FLATTEN(orders(orderkey));
picked = FOREACH joined GENERATE partkey, quantity, price, shipdate, custkey, status, total, orderdate, priority;
STORE picked INTO '$out' USING PigStorage('|');
