-- What DuckDB runs before each query. A line of a .tbl file ends in a delimiter, hence the last column.
SET threads = 1;
CREATE MACRO tbl(name, types) AS TABLE
    FROM read_csv('$data/' || name || '.tbl', delim = '|', quote = '', header = false, auto_detect = false, columns = types);
CREATE MACRO lines(name) AS TABLE
    FROM read_csv('$data/' || name || '.tbl', delim = chr(1), quote = '', header = false, auto_detect = false, columns = {line: 'text'});
CREATE VIEW lineitem AS FROM tbl('lineitem', {orderkey: 'long', partkey: 'long', suppkey: 'long', linenumber: 'int',
    quantity: 'double', price: 'double', discount: 'double', tax: 'double', returnflag: 'text', linestatus: 'text',
    shipdate: 'text', commitdate: 'text', receiptdate: 'text', instruct: 'text', shipmode: 'text', comment: 'text', rest: 'text'});
CREATE VIEW orders AS FROM tbl('orders', {orderkey: 'long', custkey: 'long', status: 'text', total: 'double',
    orderdate: 'text', priority: 'text', clerk: 'text', shippriority: 'int', comment: 'text', rest: 'text'});
CREATE VIEW part AS FROM tbl('part', {partkey: 'long', name: 'text', maker: 'text', brand: 'text', kind: 'text',
    size: 'int', container: 'text', retailprice: 'double', comment: 'text', rest: 'text'});
CREATE VIEW supplier AS FROM tbl('supplier', {suppkey: 'long', name: 'text', address: 'text', nationkey: 'int',
    phone: 'text', balance: 'double', comment: 'text', rest: 'text'});
CREATE VIEW customer AS FROM tbl('customer', {custkey: 'long', name: 'text', address: 'text', nationkey: 'int',
    phone: 'text', balance: 'double', segment: 'text', comment: 'text', rest: 'text'});
