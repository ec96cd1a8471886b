-- Takes URLs apart to count visits by campaign, referring site and country.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
clicks = load_clicks();
users = load_users();

tagged = FILTER clicks BY INDEXOF((chararray)url, 'utm_campaign=') >= 0 AND referrer IS NOT NULL;
parsed = FOREACH tagged GENERATE user, REGEX_EXTRACT(url, 'utm_campaign=([^&]+)', 1) AS campaign,
    REGEX_EXTRACT(referrer, '^https?://(?:www\\.)?([^/]+)', 1) AS site;
located = JOIN parsed BY user, users BY user;
visits = FOREACH located GENERATE campaign, site, (chararray)country;
counts = FOREACH (GROUP visits BY (campaign, site, country)) GENERATE FLATTEN(group), COUNT_STAR(visits);
STORE counts INTO '$out' USING PigStorage();
