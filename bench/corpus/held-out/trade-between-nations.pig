-- One dimension in two roles: what suppliers shipped abroad (TPC-H query 7).
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();
customer = load_customer();
supplier = load_supplier();

origin = load_nation();
destination = load_nation();
shipped = FILTER lineitem BY shipdate >= '1995-01-01' AND shipdate <= '1996-12-31';
a = JOIN shipped BY suppkey, supplier BY suppkey USING 'replicated';
b = JOIN a BY nationkey, origin BY nationkey USING 'replicated';
c = JOIN b BY orderkey, orders BY orderkey;
d = JOIN c BY custkey, customer BY custkey;
e = JOIN d BY customer::nationkey, destination BY nationkey USING 'replicated';
abroad = FILTER e BY origin::regionkey != destination::regionkey;
flows = FOREACH abroad GENERATE origin::name AS seller, destination::name AS buyer, (long)CEIL(price) AS value;
totals = FOREACH (GROUP flows BY (seller, buyer)) GENERATE FLATTEN(group), SUM(flows.value);
STORE totals INTO '$out' USING PigStorage('|');
