-- Deduplicates: keeps each product's newest offer, by joining back to a maximum.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
offers = load_offers();

keyed = FOREACH offers GENERATE id, UPPER(TRIM(sku)) AS sku, supplier, price, updated;
newest = FOREACH (GROUP keyed BY sku) GENERATE group AS sku, MAX(keyed.updated) AS updated;
latest = JOIN keyed BY (sku, updated), newest BY (sku, updated);
result = FOREACH latest GENERATE id, keyed::sku, supplier, price, keyed::updated;
STORE result INTO '$out' USING PigStorage();
