-- Prices each purchase in the buyer's currency, and masks the address.
SET mapreduce.input.fileinputformat.split.minsize 134217728;  -- HDFS's split size, also on a local disk
IMPORT '$data/tables.macro';
purchases = load_purchases();
users = load_users();
products = load_products();
countries = load_countries();

a = JOIN purchases BY user, users BY user;
b = JOIN a BY sku, products BY sku;
c = JOIN b BY country, countries BY country;
valid = FILTER c BY email MATCHES '[^@ ]+@[^@ ]+\\.[A-Za-z]+' AND units > 0;
invoice = FOREACH valid GENERATE id, UPPER(TRIM(users::name)) AS name,
    REPLACE(LOWER(email), '^(.)[^@]*', '$1***'), title,
    ROUND((int)units * (long)purchases::cents * (double)rate * (coupon IS NULL ? 1.0 : 0.9)) AS due, currency;
STORE invoice INTO '$out' USING PigStorage();
