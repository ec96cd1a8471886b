-- A UNION of two kinds of event, joined with the users of one country.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default COUNTRY 'DE'
IMPORT '$data/tables.macro';
clicks = load_clicks();
purchases = load_purchases();
users = load_users();

views = FOREACH clicks GENERATE (chararray)user, SUBSTRING(time, 0, 10) AS day, 'view' AS kind, (chararray)sku, 0L AS cents;
buys = FOREACH purchases GENERATE (chararray)user, (chararray)day, 'buy' AS kind, (chararray)sku, (long)cents;
activity = UNION views, buys;
locals = FILTER users BY country == '$COUNTRY';
joined = JOIN activity BY user, locals BY user;
timeline = FOREACH joined GENERATE TRIM(name), day, kind, sku, cents;
STORE timeline INTO '$out' USING PigStorage();
