-- Ranks customers by what they spent, with a scalar for the total.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
purchases = load_purchases();

lines = FOREACH purchases GENERATE (chararray)user AS user, (long)units * (long)cents AS cents;
spent = FOREACH (GROUP lines BY user) GENERATE group AS user, SUM(lines.cents) AS cents;
everyone = FOREACH (GROUP spent ALL) GENERATE COUNT(spent) AS people;
ranked = RANK spent BY cents DESC, user;
deciles = FOREACH ranked GENERATE user, cents, ($0 - 1) * 10 / everyone.people + 1 AS decile;
STORE deciles INTO '$out' USING PigStorage();
