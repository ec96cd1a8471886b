-- One pass that SPLITs the lines into three extracts.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
lineitem = load_lineitem();
supplier = load_supplier();

named = JOIN lineitem BY suppkey, supplier BY suppkey USING 'replicated';
lines = FOREACH named GENERATE orderkey, linenumber, name, returnflag, linestatus, quantity, price, shipdate;
SPLIT lines INTO returned IF returnflag == 'R', pending IF linestatus == 'O', settled OTHERWISE;
refunds = FOREACH returned GENERATE orderkey, linenumber, name, -price;
STORE refunds INTO '$out/refunds' USING PigStorage(',');
STORE pending INTO '$out/pending' USING PigStorage(',');
STORE settled INTO '$out/settled' USING PigStorage(',');
