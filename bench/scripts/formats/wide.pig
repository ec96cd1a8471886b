-- 500 columns, of which four are used.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
wide = LOAD '$data/wide.tsv' USING PigStorage();
picked = FOREACH wide GENERATE (int)$0 AS id, (int)$125 AS a, (int)$250 AS b, (int)$499 AS c;
kept = FILTER picked BY a < b;
STORE kept INTO '$out' USING PigStorage('|');
