-- Late lines by ship mode and urgency, with IN and CASE (TPC-H query 12).
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();

late = FILTER lineitem BY shipmode IN ('MAIL', 'SHIP', 'RAIL') AND commitdate < receiptdate AND shipdate < commitdate;
joined = JOIN orders BY orderkey, late BY orderkey;
flags = FOREACH joined GENERATE shipmode, SUBSTRING(receiptdate, 0, 4) AS year,
    (CASE priority WHEN '1-URGENT' THEN 1 WHEN '2-HIGH' THEN 1 ELSE 0 END) AS high;
counts = FOREACH (GROUP flags BY (shipmode, year)) GENERATE FLATTEN(group), SUM(flags.high), COUNT(flags);
STORE counts INTO '$out' USING PigStorage('|');
