-- A row-by-row export through two Java UDFs, with no shuffle.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
clicks = load_clicks();

masked = FOREACH (FILTER clicks BY user IS NOT NULL) GENERATE time, corpus.Pseudonym((chararray)user), url, status,
    corpus.Browser((chararray)agent), REPLACE(ip, '\\.\\d+$', '.0');
STORE masked INTO '$out' USING PigStorage('|');
