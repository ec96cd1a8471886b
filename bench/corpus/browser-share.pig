-- A user's UDF between two joins.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
clicks = load_clicks();
users = load_users();
products = load_products();

viewed = JOIN clicks BY sku, products BY sku USING 'replicated';
browsers = FOREACH viewed GENERATE user, category, corpus.Browser((chararray)agent) AS browser;
known = JOIN browsers BY user, users BY user;
views = FOREACH known GENERATE plan, category, browser;
share = FOREACH (GROUP views BY (plan, category, browser)) GENERATE FLATTEN(group), COUNT_STAR(views);
STORE share INTO '$out' USING PigStorage();
