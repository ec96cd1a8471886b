-- Raw lines, cut by a pattern and by STRSPLIT, as logs are.
-- Same as stock: parts
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lines = LOAD '$data/orders.tbl' USING TextLoader() AS (line:chararray);
cut = FOREACH lines GENERATE FLATTEN(REGEX_EXTRACT_ALL(line, '^(\\d+)\\|\\d+\\|(\\w)\\|[^|]*\\|(\\d{4})-\\d\\d-\\d\\d\\|([^|]*)\\|Clerk#(\\d+)\\|.*'))
    AS (orderkey:chararray, status:chararray, year:chararray, priority:chararray, clerk:chararray);
parted = FOREACH cut GENERATE (long)orderkey, status, (int)year, FLATTEN(STRSPLIT(priority, '-', 2)), (int)clerk;
STORE parted INTO '$out' USING PigStorage('|');
