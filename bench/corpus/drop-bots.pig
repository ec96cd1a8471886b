-- An anti-join with a block list, and a pattern for the crawlers that it misses.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
blocked = load_blocked();

unlisted = anti_join(clicks, ip, blocked, ip);
people = FILTER unlisted BY NOT (agent MATCHES '(?i).*(bot|spider|curl).*') AND method == 'GET';
clean = FOREACH people GENERATE time .. agent;
STORE clean INTO '$out' USING PigStorage();
