-- Word count over 26 million words.
-- Same as stock: order
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.tbl' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
words = FOREACH lineitem GENERATE FLATTEN(TOKENIZE(comment)) AS word;
counts = FOREACH (GROUP words BY word) GENERATE group AS word, COUNT(words) AS times;
common = LIMIT (ORDER counts BY times DESC, word) 100;
STORE common INTO '$out' USING PigStorage('|');
