-- All 200 columns, for the policies of one zone.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
%default ZONE 'north'
IMPORT '$data/tables.macro';
IMPORT '$data/policies.macro';
policies = load_policies();
branches = load_branches();

wanted = FILTER branches BY zone == '$ZONE';
joined = JOIN policies BY branch, wanted BY branch USING 'replicated';
STORE joined INTO '$out' USING PigStorage('\t');
