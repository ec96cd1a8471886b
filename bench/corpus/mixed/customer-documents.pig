-- One JSON document for each customer, with the orders nested in it.
-- Left to Pig: STORE documents
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
orders = load_orders();
customer = load_customer();

documents = FOREACH (COGROUP customer BY custkey INNER, orders BY custkey) {
  by_key = ORDER orders BY orderkey;
  GENERATE FLATTEN(customer.(name, segment)) AS (name, segment), by_key.(orderkey, orderdate, total) AS orders;
};
STORE documents INTO '$out' USING JsonStorage();
