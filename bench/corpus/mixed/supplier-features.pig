-- Builds a map and a tuple of features for each supplier, after a Java UDF on its bag.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
IMPORT '$data/tables.macro';
lineitem = load_lineitem();

lines = FOREACH lineitem GENERATE suppkey, shipmode, (long)quantity AS quantity,
    (CASE WHEN receiptdate > commitdate THEN 1 ELSE 0 END) AS late;
features = FOREACH (GROUP lines BY suppkey) {
  by_air = FILTER lines BY shipmode IN ('AIR', 'REG AIR');
  GENERATE group, TOMAP('lines', COUNT(lines), 'air', COUNT(by_air), 'late', SUM(lines.late)),
      TOTUPLE(corpus.Median(lines.quantity), MAX(by_air.quantity)) AS quantities;
};
STORE features INTO '$out' USING PigStorage();
