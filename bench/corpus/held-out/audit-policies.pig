-- A macro used three times, and a UNION of what it finds.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
IMPORT '$data/policies.macro';
policies = load_policies();
branches = load_branches();

DEFINE flag(table, column, most, label) RETURNS found {
  odd = FILTER $table BY $column IS NULL OR $column > $most;
  $found = FOREACH odd GENERATE policy, branch, '$label' AS finding, (double)$column AS value;
};
premiums = flag(policies, premium, 190000, 'premium');
counts = flag(policies, count12, 95, 'count');
scores = flag(policies, score50, 97.5, 'score');
findings = UNION premiums, counts, scores;
located = JOIN findings BY branch, branches BY branch USING 'replicated';
report = FOREACH located GENERATE CONCAT(town, '-', (chararray)policy), finding, value;
STORE report INTO '$out' USING PigStorage(',');
