-- The top three rows for each key.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
best = FOREACH (GROUP lineitem BY partkey) {
    ranked = ORDER lineitem BY price DESC, orderkey, linenumber;
    three = LIMIT ranked 3;
    GENERATE FLATTEN(three.(partkey, orderkey, price, shipdate));
}
STORE best INTO '$out' USING PigStorage('|');
