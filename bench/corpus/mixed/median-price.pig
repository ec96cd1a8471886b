-- A Java UDF on each product's whole bag.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
purchases = load_purchases();

paid = FOREACH purchases GENERATE (chararray)sku AS sku, (long)cents AS cents;
prices = FOREACH (GROUP paid BY sku) GENERATE group, corpus.Median(paid.cents), MIN(paid.cents), MAX(paid.cents);
STORE prices INTO '$out' USING PigStorage();
