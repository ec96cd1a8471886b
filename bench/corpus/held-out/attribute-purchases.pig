-- Joins two fact tables on three keys, one of them an expression: purchases that followed a view that day.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
purchases = load_purchases();

referred = FILTER clicks BY referrer IS NOT NULL;
views = FOREACH referred GENERATE user, sku, time, referrer;
joined = JOIN purchases BY (user, sku, (chararray)day), views BY (user, sku, SUBSTRING(time, 0, 10));
credited = FOREACH joined GENERATE id, time, (ENDSWITH(referrer, '/ads') ? 'paid' : 'organic'),
    (int)units * (long)cents;
STORE credited INTO '$out' USING PigStorage();
