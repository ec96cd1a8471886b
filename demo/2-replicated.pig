-- A replicated join, inner and left outer. Only the REGISTER is new.
REGISTER pigiron.jar;
A = LOAD 'emp.dat' USING PigStorage() AS (f1:int, f2:int, f3:int);
B = LOAD 'salary.dat' USING PigStorage() AS (f1:int, f2:int, f3:int);
C = JOIN A BY f1, B BY f1 USING 'replicated';
DUMP C;
D = JOIN A BY f1 LEFT OUTER, B BY f1 USING 'replicated';
DUMP D;
