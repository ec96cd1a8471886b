SELECT orderkey, year(shipped), month(shipped), strftime(received + 30, '%d/%m/%Y')
FROM (SELECT orderkey, shipdate::date AS shipped, receiptdate::date AS received FROM lineitem)
WHERE received - shipped > 20
