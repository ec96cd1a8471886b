-- Dates parsed, compared, taken apart and printed.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
dated = FOREACH lineitem GENERATE orderkey, ToDate(shipdate, 'yyyy-MM-dd', 'UTC') AS shipped, ToDate(receiptdate, 'yyyy-MM-dd', 'UTC') AS received;
slow = FILTER dated BY DaysBetween(received, shipped) > 20L;
listed = FOREACH slow GENERATE orderkey, GetYear(shipped), GetMonth(shipped), ToString(AddDuration(received, 'P30D'), 'dd/MM/yyyy');
STORE listed INTO '$out' USING PigStorage('|');
