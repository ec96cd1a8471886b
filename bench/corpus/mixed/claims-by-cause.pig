-- Piggybank's CSV loader, and a CUBE.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
claims = LOAD '$data/claims.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE')
    AS (claim:long, policy:long, day:chararray, cause:chararray, cents:long);

facts = FOREACH claims GENERATE cause, SUBSTRING(day, 0, 7) AS month, (cents > 100000 ? 'large' : 'small') AS size, cents;
totals = FOREACH (CUBE facts BY CUBE(cause, month, size)) GENERATE FLATTEN(group), COUNT_STAR(cube), SUM(cube.cents);
STORE totals INTO '$out' USING PigStorage(',');
