-- What people in each country search for, in any script and any case.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
users = load_users();
countries = load_countries();

searches = FILTER clicks BY query IS NOT NULL AND STARTSWITH(url, '/search');
terms = FOREACH searches GENERATE user, LOWER(TRIM(query)) AS term;
usable = FILTER terms BY SIZE(term) >= 2L;
known = JOIN usable BY user, users BY user;
located = JOIN known BY country, countries BY country;
asked = FOREACH located GENERATE (chararray)countries::name AS country, term;
counts = FOREACH (GROUP asked BY (country, term)) GENERATE FLATTEN(group), COUNT(asked) AS times;
top = FOREACH (GROUP counts BY country) {
  ranked = ORDER counts BY times DESC, term;
  five = LIMIT ranked 5;
  GENERATE FLATTEN(five);
};
STORE top INTO '$out' USING PigStorage();
