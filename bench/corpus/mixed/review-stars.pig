-- JSON in, with a join and a group after it.
-- Left to Pig: LOAD reviews
-- Left to Pig: FOREACH tagged
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
reviews = LOAD '$data/reviews.json' USING JsonLoader('sku:chararray, user:chararray, stars:int, tags:{(tag:chararray)}');
products = load_products();

tagged = FOREACH reviews GENERATE sku, stars, FLATTEN(tags) AS tag;
known = JOIN tagged BY sku, products BY (chararray)sku;
stars = FOREACH (GROUP known BY (category, tag)) GENERATE FLATTEN(group), AVG(known.stars), COUNT_STAR(known);
STORE stars INTO '$out' USING PigStorage();
