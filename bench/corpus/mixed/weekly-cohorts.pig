-- Datetimes: purchases by the week of signing up and the days since.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
purchases = load_purchases();
users = load_users();

joined = FOREACH users GENERATE user, ToDate((chararray)signup, 'yyyy-MM-dd', 'UTC') AS signup;
bought = FOREACH purchases GENERATE user, ToDate((chararray)day, 'yyyy-MM-dd', 'UTC') AS day;
ages = FOREACH (JOIN bought BY user, joined BY user) GENERATE bought::user AS user, GetWeek(signup) AS week, DaysBetween(day, signup) AS days;
active = DISTINCT (FILTER ages BY days >= 0);
cohorts = FOREACH (GROUP active BY (week, days)) GENERATE FLATTEN(group) AS (week, days), COUNT(active);
sorted = ORDER cohorts BY week, days;
STORE sorted INTO '$out' USING PigStorage();
