-- A Java UDF makes a map of each URL, and the script counts by two of its keys.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
clicks = load_clicks();

parsed = FOREACH clicks GENERATE user, corpus.Parameters((chararray)url) AS parameters;
tagged = FILTER parsed BY parameters#'utm_campaign' IS NOT NULL;
visits = FOREACH tagged GENERATE user, parameters#'utm_campaign' AS campaign, parameters#'lang' AS language;
reach = FOREACH (GROUP visits BY (campaign, language)) {
  people = DISTINCT visits.user;
  GENERATE FLATTEN(group), COUNT_STAR(visits), COUNT(people);
};
STORE reach INTO '$out' USING PigStorage();
