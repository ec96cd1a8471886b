-- Carries 70 columns of the wide table through a join with another large one.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
IMPORT '$data/policies.macro';
policies = load_policies();
claims = load_claims();

recent = FILTER claims BY day >= '2024-03-10' AND NOT EqualsIgnoreCase(cause, 'Unknown');
features = FOREACH policies GENERATE policy, product, answer1 .. answer20, count1 .. count24, score1 .. score24;
examples = JOIN recent BY policy, features BY policy;
STORE examples INTO '$out' USING PigStorage(',');
