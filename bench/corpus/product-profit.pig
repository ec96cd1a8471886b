-- Profit on one family of parts, by the supplier's nation and year (TPC-H query 9).
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default COLOUR 'green'
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
part = load_part();
partsupp = load_partsupp();
supplier = load_supplier();
orders = load_orders();
nation = load_nation();

coloured = FILTER part BY name MATCHES '.*$COLOUR.*';
a = JOIN lineitem BY partkey, coloured BY partkey;
b = JOIN a BY (lineitem::partkey, suppkey), partsupp BY (partkey, suppkey);
c = JOIN b BY lineitem::suppkey, supplier BY suppkey;
d = JOIN c BY orderkey, orders BY orderkey;
e = JOIN d BY nationkey, nation BY nationkey;
profit = FOREACH e GENERATE nation::name AS nation, SUBSTRING(orderdate, 0, 4) AS year,
    ROUND((price * (1 - discount) - cost * quantity) * 100) AS cents;
totals = FOREACH (GROUP profit BY (nation, year)) GENERATE FLATTEN(group), SUM(profit.cents);
STORE totals INTO '$out' USING PigStorage('|');
