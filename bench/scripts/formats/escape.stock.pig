-- Stock reads the same rows from a file that needs no option.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.head' USING PigStorage('|')
    AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
late = FILTER lineitem BY receiptdate > commitdate AND quantity < 40.0;
net = FOREACH late GENERATE orderkey, partkey, shipmode, price * (1.0 - discount) AS net;
STORE net INTO '$out' USING PigStorage('|');
