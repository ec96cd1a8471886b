-- Denormalises the fact table for an analysts' export: five small joins in a row.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
part = load_part();
supplier = load_supplier();
nation = load_nation();
region = load_region();
orders = load_orders();

with_part = JOIN lineitem BY partkey, part BY partkey USING 'replicated';
with_supplier = JOIN with_part BY suppkey, supplier BY suppkey USING 'replicated';
with_nation = JOIN with_supplier BY nationkey, nation BY nationkey USING 'replicated';
with_region = JOIN with_nation BY regionkey, region BY regionkey USING 'replicated';
urgent = FILTER orders BY priority == '1-URGENT';
with_order = JOIN with_region BY orderkey LEFT OUTER, urgent BY orderkey USING 'replicated';
export = FOREACH with_order GENERATE lineitem::orderkey, linenumber, brand, LOWER(type) AS type, supplier::name,
    CONCAT(region::name, '/', nation::name), quantity, price * (1 - discount), (clerk IS NULL ? 'no' : 'yes');
STORE export INTO '$out' USING PigStorage('\t');
