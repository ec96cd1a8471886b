SELECT shipmode, returnflag, count(*), sum(price * (1.0 - discount) * (1.0 + tax)), avg(discount), max(quantity)
FROM lineitem GROUP BY ALL ORDER BY shipmode, returnflag
