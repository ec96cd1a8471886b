-- The replicated join as a function.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
DEFINE part pigiron.ReplicatedJoin('$data/part.tbl', 'partkey:long, name:chararray, maker:chararray, brand:chararray',
    'partkey', 'inner', '|');
lineitem = LOAD '$data/lineitem.head' USING PigStorage('|')
    AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
joined = FOREACH lineitem GENERATE orderkey, quantity, price, shipdate, FLATTEN(part(partkey));
picked = FOREACH joined GENERATE orderkey, quantity, price, shipdate, name, brand;
STORE picked INTO '$out' USING PigStorage('|');
