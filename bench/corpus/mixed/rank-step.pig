-- One step of PageRank, from users to the products that they bought.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
purchases = load_purchases();

edges = DISTINCT (FOREACH purchases GENERATE (chararray)user AS source, (chararray)sku AS target);
links = FOREACH (GROUP edges BY source) GENERATE group AS source, 1000000L AS score, edges.target AS targets;
shares = FOREACH links GENERATE score / COUNT(targets) AS share, FLATTEN(targets) AS target;
scores = FOREACH (GROUP shares BY target) GENERATE group, 150000L + SUM(shares.share) * 85 / 100;
STORE scores INTO '$out' USING PigStorage();
