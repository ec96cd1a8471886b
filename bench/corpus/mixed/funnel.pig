-- How far each user got, by nested filters, and three stores.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
events = LOAD '$data/events.tsv' USING PigStorage() AS (user:chararray, event:chararray, properties:map[]);

steps = FOREACH (GROUP events BY user) {
  opened = FILTER events BY event == 'open';
  slow = FILTER events BY (int)properties#'millis' > 2500;
  paid = FILTER events BY event == 'checkout';
  GENERATE group AS user, COUNT(opened) AS opens, COUNT(slow) AS slow, (IsEmpty(paid) ? 0 : 1) AS paid;
};
SPLIT steps INTO buyers IF paid == 1, lost IF paid == 0 AND slow > 0, browsers OTHERWISE;
STORE buyers INTO '$out/buyers' USING PigStorage();
STORE lost INTO '$out/lost' USING PigStorage();
STORE browsers INTO '$out/browsers' USING PigStorage();
