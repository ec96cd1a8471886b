-- A star schema: revenue from one region's customers who bought from a supplier at home (TPC-H query 5).
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default REGION 'AMERICA'
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
orders = load_orders();
customer = load_customer();
supplier = load_supplier();
nation = load_nation();
region = load_region();

wanted = FILTER region BY name == '$REGION';
nations = JOIN nation BY regionkey, wanted BY regionkey USING 'replicated';
buyers = JOIN customer BY nationkey, nations BY nationkey USING 'replicated';
recent = FILTER orders BY orderdate >= '1994-01-01' AND orderdate < '1997-01-01';
placed = JOIN recent BY custkey, buyers BY custkey;
lines = JOIN lineitem BY orderkey, placed BY orderkey;
at_home = JOIN lines BY (suppkey, customer::nationkey), supplier BY (suppkey, nationkey);
sales = FOREACH at_home GENERATE nation::name AS nation, ROUND(price * (1 - discount) * 100) AS cents;
totals = FOREACH (GROUP sales BY nation) GENERATE group AS nation, SUM(sales.cents) AS cents;
ranked = ORDER totals BY cents DESC, nation;
STORE ranked INTO '$out' USING PigStorage('|');
