-- Parses raw lines with a regular expression.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
lines = LOAD '$data/access.log' USING TextLoader() AS (line:chararray);

hits = FOREACH lines GENERATE FLATTEN(REGEX_EXTRACT_ALL(line, '^(\\S+) \\S+ (\\S+) \\[([^\\]]+)\\] "(\\S+) (\\S+) [^"]*" (\\d+) (\\S+) "([^"]*)"'))
    AS (ip:chararray, user:chararray, time:chararray, method:chararray, url:chararray, status:chararray, bytes:chararray, agent:chararray);
sized = FOREACH (FILTER hits BY bytes != '-') GENERATE SUBSTRING(time, 0, 14) AS hour, status, (long)bytes AS bytes;
hourly = FOREACH (GROUP sized BY (hour, status)) GENERATE FLATTEN(group), COUNT(sized), SUM(sized.bytes);
STORE hourly INTO '$out' USING PigStorage(',');
