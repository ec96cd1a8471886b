-- A skewed join: a few products get most of the clicks.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
products = load_products();

served = FILTER clicks BY status == 200 AND sku IS NOT NULL;
joined = JOIN served BY sku, products BY sku USING 'skewed' PARALLEL 4;
views = FOREACH joined GENERATE time, user, brand, title, cents / 100.0 AS price;
STORE views INTO '$out' USING PigStorage();
