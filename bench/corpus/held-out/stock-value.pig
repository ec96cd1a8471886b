-- A merge join of two files that are kept sorted, and each row's share of a scalar.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
stock = load_stock();

products = LOAD '$data/products.tsv' USING PigStorage() AS (sku:chararray, title:chararray, category:chararray,
    brand:chararray, cents:long);
joined = JOIN stock BY sku, products BY sku USING 'merge';
valued = FOREACH joined GENERATE stock::sku, depot, title, category, brand, units * cents AS cents;
dearest = FOREACH (GROUP valued ALL) GENERATE MAX(valued.cents) AS cents;
notable = FILTER valued BY cents * 4 > dearest.cents;
STORE notable INTO '$out' USING PigStorage();
