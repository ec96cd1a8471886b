-- Unpivots a map, and counts each of its entries.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
events = LOAD '$data/events.tsv' USING PigStorage() AS (user:chararray, event:chararray, properties:map[chararray]);

entries = FOREACH events GENERATE event, FLATTEN(properties) AS (name, value);
usual = FOREACH (GROUP entries BY (event, name, value)) GENERATE FLATTEN(group), COUNT_STAR(entries);
STORE usual INTO '$out' USING PigStorage();
