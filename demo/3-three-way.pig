-- One large input against two small ones, in a script that names no loader.
REGISTER pigiron.jar;
SET pig.default.load.func PigStorage;
big = LOAD 'big_data' AS (b1,b2,b3);
tiny = LOAD 'tiny_data' AS (t1,t2,t3);
mini = LOAD 'mini_data' AS (m1,m2,m3);
D = JOIN big BY b1, tiny BY t1, mini BY m1 USING 'replicated';
DUMP D;
