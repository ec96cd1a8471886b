-- Writes the input of scripts/formats/avro.pig.
lineitem = LOAD '$text' USING PigStorage('|') AS (orderkey:long, partkey:long, suppkey:long, linenumber:int,
    quantity:double, price:double, discount:double, tax:double, returnflag:chararray, linestatus:chararray,
    shipdate:chararray, commitdate:chararray, receiptdate:chararray, instruct:chararray, shipmode:chararray, comment:chararray);
STORE lineitem INTO '$out' USING AvroStorage();
