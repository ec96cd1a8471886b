-- Adds the visitor and the product to each click. Anonymous clicks are kept.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
users = load_users();
products = load_products();
countries = load_countries();

with_user = JOIN clicks BY user LEFT OUTER, users BY user;
with_country = JOIN with_user BY users::country LEFT OUTER, countries BY country USING 'replicated';
with_product = JOIN with_country BY sku LEFT OUTER, products BY sku USING 'replicated';
enriched = FOREACH with_product GENERATE time, clicks::user, url, (int)status, city, countries::name,
    (plan IS NULL ? 'guest' : (chararray)plan), title, category;
STORE enriched INTO '$out' USING PigStorage();
