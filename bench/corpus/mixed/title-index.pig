-- An inverted index of stemmed words, with the five first offers of each.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
offers = load_offers();

words = FOREACH offers GENERATE id, FLATTEN(TOKENIZE(LOWER(title))) AS word;
stems = FOREACH (FILTER words BY SIZE(word) > 2) GENERATE id, corpus.Stem(word) AS stem;
index = FOREACH (GROUP stems BY stem) {
  by_id = ORDER stems BY id;
  first = LIMIT by_id 5;
  GENERATE group, COUNT(stems), first.id;
};
STORE index INTO '$out' USING PigStorage();
