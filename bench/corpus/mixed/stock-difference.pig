-- Compares two snapshots by COGROUP, and stores what is new, gone and changed.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
stock = load_stock();
changes = LOAD '$data/stock-changes.tsv' USING PigStorage() AS (sku:chararray, depot:chararray, action:chararray, units:int);

both = COGROUP stock BY (sku, depot), changes BY (sku, depot);
SPLIT both INTO added IF IsEmpty(stock), known IF NOT IsEmpty(stock) AND NOT IsEmpty(changes);
new = FOREACH added GENERATE FLATTEN(changes);
moved = FOREACH known GENERATE FLATTEN(group), SUM(changes.units) - SUM(stock.units);
STORE new INTO '$out/new' USING PigStorage();
STORE moved INTO '$out/moved' USING PigStorage();
