-- Cuts the clicks of each paying user into sessions, with a Java UDF.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
REGISTER '$data/udfs.jar';
DEFINE Sessions corpus.Sessions('1800');
IMPORT '$data/tables.macro';
clicks = load_clicks();
users = load_users();

paying = FILTER users BY plan != 'free';
known = JOIN clicks BY user, paying BY user;
visits = FOREACH known GENERATE (chararray)clicks::user AS user, (long)epoch AS epoch;
sessions = FOREACH (GROUP visits BY user) {
  in_order = ORDER visits BY epoch;
  GENERATE group AS user, FLATTEN(Sessions(in_order.epoch));
};
STORE sessions INTO '$out' USING PigStorage();
