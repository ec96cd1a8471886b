-- Five of the 200 columns: claims against premiums, by zone and product.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
IMPORT '$data/policies.macro';
policies = load_policies();
claims = load_claims();
branches = load_branches();

paid = FOREACH (GROUP claims BY policy) GENERATE group AS policy, SUM(claims.cents) AS cents;
active = FILTER policies BY status != 'void';
with_claims = JOIN active BY policy LEFT OUTER, paid BY policy;
with_branch = JOIN with_claims BY branch, branches BY branch USING 'replicated';
facts = FOREACH with_branch GENERATE zone, product, premium, (cents IS NULL ? 0L : cents) AS cents;
ratios = FOREACH (GROUP facts BY (zone, product)) GENERATE FLATTEN(group),
    ROUND_TO((double)SUM(facts.cents) / SUM(facts.premium), 4) AS ratio;
STORE ratios INTO '$out' USING PigStorage(',');
