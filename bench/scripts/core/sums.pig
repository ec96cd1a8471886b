-- Sums and averages of doubles for a few keys, in order.
-- Same as stock: order
-- Inexact columns: 3 4
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
charged = FOREACH lineitem GENERATE shipmode, returnflag, quantity, discount, price * (1.0 - discount) * (1.0 + tax) AS charge;
totals = FOREACH (GROUP charged BY (shipmode, returnflag)) GENERATE FLATTEN(group), COUNT(charged), SUM(charged.charge),
    AVG(charged.discount), MAX(charged.quantity);
listed = ORDER totals BY shipmode, returnflag;
STORE listed INTO '$out' USING PigStorage('|');
