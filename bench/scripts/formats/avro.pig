-- A GROUP with sums over a loader that only Pig has.
-- Only on Pig: 0.17
-- Same as stock: parts
-- Inexact columns: 2 3 4
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lineitem = LOAD '$data/lineitem.avro' USING AvroStorage();
sums = FOREACH (GROUP lineitem BY (returnflag, linestatus)) GENERATE FLATTEN(group),
    SUM(lineitem.quantity), SUM(lineitem.price), AVG(lineitem.discount), COUNT(lineitem);
STORE sums INTO '$out' USING PigStorage('|');
