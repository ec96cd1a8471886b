-- No schema at all: columns by position.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
clicks = LOAD '$data/clicks.tsv' USING PigStorage();
blocked = LOAD '$data/blocked.tsv' USING PigStorage();
failed = FILTER clicks BY $6 >= 400;
slim = FOREACH failed GENERATE $3, SUBSTRING($0, 0, 13), $5, (int)$6, (long)$7 / 1024;
hostile = JOIN slim BY $0, blocked BY $0;
STORE slim INTO '$out/all' USING PigStorage();
STORE hostile INTO '$out/hostile' USING PigStorage();
