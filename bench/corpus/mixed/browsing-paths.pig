-- Each user's first pages as one text, with a Java UDF before the group.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
clicks = load_clicks();

pages = FOREACH (FILTER clicks BY user IS NOT NULL) GENERATE (chararray)user AS user, (long)epoch AS epoch,
    STRSPLIT((chararray)url, '[/?]', 3).$1 AS section, corpus.Browser((chararray)agent) AS browser;
labelled = FOREACH pages GENERATE user, epoch, CONCAT(CONCAT((chararray)section, '@'), browser) AS page;
paths = FOREACH (GROUP labelled BY user) {
  in_order = ORDER labelled BY epoch, page;
  first = LIMIT in_order 4;
  GENERATE BagToString(first.page, '>') AS path;
};
common = FOREACH (GROUP paths BY path) GENERATE group, COUNT(paths);
STORE common INTO '$out' USING PigStorage();
