-- An anti-join on two columns: what suppliers offer but have not shipped since a date.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
partsupp = load_partsupp();
part = load_part();

lately = FILTER lineitem BY shipdate >= '1997-01-01';
sold = FOREACH lately GENERATE partkey, suppkey;
padded = JOIN partsupp BY (partkey, suppkey) LEFT OUTER, sold BY (partkey, suppkey);
idle = FILTER padded BY sold::partkey IS NULL;
named = JOIN idle BY partsupp::partkey, part BY partkey;
result = FOREACH named GENERATE part::partkey, partsupp::suppkey, UCFIRST(name), available * cost,
    (CASE WHEN size < 10 THEN 'small' WHEN size < 30 THEN 'medium' ELSE 'large' END);
STORE result INTO '$out' USING PigStorage('|');
