-- Each key with its rows as a sorted bag, stored as text and handed to a function.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
orders = LOAD '$data/orders.tbl' USING PigStorage('|') AS (orderkey:long, custkey:long, status:chararray, total:double,
    orderdate:chararray, priority:chararray, clerk:chararray, shippriority:int, comment:chararray);
histories = FOREACH (GROUP orders BY custkey) {
    dated = ORDER orders BY orderdate, orderkey;
    GENERATE group, dated.(orderdate, total), BagToString(dated.status, '>');
}
STORE histories INTO '$out' USING PigStorage('|');
