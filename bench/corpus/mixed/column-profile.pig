-- A macro profiles three columns of one table.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
DEFINE profile(table, column) RETURNS summary {
  cells = FOREACH $table GENERATE (chararray)$column AS cell;
  counted = FOREACH (GROUP cells BY cell) GENERATE group AS cell, COUNT_STAR(cells) AS rows;
  $summary = FOREACH (GROUP counted ALL) GENERATE '$column', COUNT(counted), MAX(counted.rows), MIN(counted.cell);
};
clicks = load_clicks();

addresses = profile(clicks, ip);
urls = profile(clicks, url);
agents = profile(clicks, agent);
profiles = UNION addresses, urls, agents;
STORE profiles INTO '$out' USING PigStorage();
