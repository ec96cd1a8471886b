-- Cleans a suppliers' feed, and sets aside the rows that cannot be used.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
offers = load_offers();
products = load_products();

tidy = FOREACH offers GENERATE id, LOWER(TRIM(supplier)) AS supplier, UPPER(TRIM(sku)) AS sku,
    REPLACE(TRIM(title), '\\s+', ' ') AS title, REPLACE(REPLACE(price, '[^0-9,.]', ''), ',', '.') AS price, stock;
SPLIT tidy INTO priced IF price MATCHES '\\d+\\.\\d\\d', rejected IF price IS NULL OR SIZE(price) == 0L;
known = JOIN priced BY sku, products BY sku;
clean = FOREACH known GENERATE id, supplier, priced::sku, priced::title, category,
    ROUND((double)price * 100) AS cents, (stock MATCHES '\\d+' ? (int)stock : 0) AS stock;
STORE clean INTO '$out/clean' USING PigStorage();
STORE rejected INTO '$out/rejected' USING PigStorage();
