-- For each kind of row that has no exact match: the output's number, the kind, how many there are, and the first five.
stock = LOAD '$stock' USING $loader;
ours = LOAD '$pigiron' USING $loader;
plus = FOREACH stock GENERATE pigiron.cli.compare.RowText(*) AS text, 1L AS surplus;
minus = FOREACH ours GENERATE pigiron.cli.compare.RowText(*) AS text, -1L AS surplus;
both = UNION plus, minus;
counted = FOREACH (GROUP both BY text) GENERATE group AS text, SUM(both.surplus) AS surplus;
uneven = FILTER counted BY surplus != 0L;

shaped = FOREACH uneven GENERATE text, surplus, FLATTEN(pigiron.cli.compare.Shape(text, $bags));
unmatched = FOREACH (GROUP shaped BY shape) {
  by_size = ORDER shaped BY magnitude;
  GENERATE FLATTEN(pigiron.cli.compare.Unmatched(by_size));
};
result = FOREACH (GROUP unmatched BY kind) {
  sorted = ORDER unmatched BY text;
  first = LIMIT sorted 5;
  GENERATE $number, group, SUM(unmatched.copies), first.text;
};
