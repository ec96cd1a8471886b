-- Map lookups between the load and the joins.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
users = load_users();
countries = load_countries();

events = LOAD '$data/events.tsv' USING PigStorage() AS (user:chararray, event:chararray, properties:map[]);
trials = FOREACH events GENERATE user, event, (chararray)properties#'variant' AS variant, (int)properties#'millis' AS millis;
enrolled = FILTER trials BY variant IS NOT NULL;
known = JOIN enrolled BY user, users BY user;
located = JOIN known BY country, countries BY country USING 'replicated';
facts = FOREACH located GENERATE currency, variant, millis, (event == 'checkout' ? 1 : 0) AS converted;
results = FOREACH (GROUP facts BY (currency, variant)) GENERATE FLATTEN(group), COUNT_STAR(facts),
    SUM(facts.converted), AVG(facts.millis);
STORE results INTO '$out' USING PigStorage();
