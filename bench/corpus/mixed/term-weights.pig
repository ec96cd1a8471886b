-- The term and document frequencies of TF-IDF, over orders' comments.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
orders = load_orders();

terms = FOREACH orders GENERATE clerk, FLATTEN(TOKENIZE(comment)) AS term;
in_clerk = FOREACH (GROUP terms BY (clerk, term)) GENERATE FLATTEN(group) AS (clerk, term), COUNT(terms) AS uses;
spread = FOREACH (GROUP in_clerk BY term) GENERATE FLATTEN(in_clerk), COUNT(in_clerk) AS clerks;
weights = FOREACH spread GENERATE clerk, term, ROUND_TO((double)uses * LOG(1000.0 / (double)clerks), 4);
STORE weights INTO '$out' USING PigStorage();
