-- Two inputs side by side, with a nested filter and an emptiness test.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
orders = LOAD '$data/orders.tbl' USING PigStorage('|') AS (orderkey:long, custkey:long, status:chararray, total:double,
    orderdate:chararray, priority:chararray, clerk:chararray, shippriority:int, comment:chararray);
both = COGROUP orders BY orderkey, lineitem BY orderkey;
checked = FOREACH both {
    late = FILTER lineitem BY receiptdate > commitdate;
    GENERATE FLATTEN(orders.(orderkey, priority)), COUNT(lineitem), COUNT(late), (IsEmpty(late) ? 'on time' : 'late');
}
STORE checked INTO '$out' USING PigStorage('|');
