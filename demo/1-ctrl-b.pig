-- Records end in ctrl-B, so the text may hold newlines.
REGISTER pigiron.jar;
recs = LOAD 'notes.dat' USING NewPigStorage(',') AS (id:int, text:chararray);
DUMP recs;
