-- A daily increment: a full outer join applies inserts, updates and deletes to yesterday's snapshot.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default TODAY '2024-03-31'
IMPORT '$data/tables.macro';
stock = load_stock();

changes = LOAD '$data/stock-changes.tsv' USING PigStorage() AS (sku:chararray, depot:chararray, action:chararray, units:int);
merged = JOIN stock BY (sku, depot) FULL OUTER, changes BY (sku, depot);
kept = FILTER merged BY action IS NULL OR action != 'delete';
today = FOREACH kept GENERATE
    (action IS NULL ? stock::sku : changes::sku) AS sku,
    (action IS NULL ? stock::depot : changes::depot) AS depot,
    (action IS NULL ? stock::units : changes::units) AS units,
    (action IS NULL ? counted : '$TODAY') AS counted;
STORE today INTO '$out' USING PigStorage();
