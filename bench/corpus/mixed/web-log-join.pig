-- Web logs with ctrl-A fields and skewed, untyped keys, joined to their members.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
requests = load_requests();
members = load_members();

both = JOIN requests BY login LEFT OUTER, members BY login;
shop = FILTER both BY url MATCHES '.*/(product|basket)/.*' AND (tier IS NULL OR tier != 'staff');
lines = FOREACH shop GENERATE requests::login, UPPER(town) AS town, url, (double)bytes / 1024.0 AS kilobytes;
STORE lines INTO '$out' USING PigStorage('\u0001');
