-- Arithmetic over many columns, and a top hundred.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
IMPORT '$data/policies.macro';
policies = load_policies();
branches = load_branches();

scored = FOREACH policies GENERATE policy, branch,
    0.3 * score1 + 0.2 * score7 - 0.1 * score23 + SQRT(ABS(score40 - score41)) + FLOOR(score64 / 3)
    + (count2 + count9 * count30) % 7 + (answer5 == 'yes' ? 2.5 : 0.0) AS risk;
rated = FILTER scored BY risk IS NOT NULL;
located = JOIN rated BY branch, branches BY branch;
ranked = ORDER located BY risk DESC, policy;
top = LIMIT ranked 100;
STORE top INTO '$out' USING PigStorage(',');
