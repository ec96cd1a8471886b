SELECT word, count(*) AS times
FROM (SELECT unnest(string_split(translate(comment, '",()*', '     '), ' ')) AS word FROM lineitem)
WHERE word <> '' GROUP BY word ORDER BY times DESC, word LIMIT 100
