-- The numbers of the outputs in which two files of one name and length differ.
pairs = LOAD '$pairs' USING org.apache.pig.builtin.PigStorage() AS (number:int, one:chararray, other:chararray);
-- The list is small and its files are not, so a shuffle spreads them over the tasks.
spread = GROUP pairs BY one PARALLEL $tasks;
compared = FOREACH spread GENERATE FLATTEN(pairs.number), pigiron.cli.compare.SameBytes(pairs) AS same;
result = FILTER compared BY NOT same;
