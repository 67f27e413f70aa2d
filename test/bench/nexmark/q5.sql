-- Hot items: the auctions with the most bids in the last 10 seconds, every 2 seconds.
SELECT windowstream.create_view('q5_hot', $$
    SELECT auction, count(*) AS bids
    FROM bid
    GROUP BY auction, windowstream.hop(date_time, '2 seconds', '10 seconds')
    ORDER BY count(*) DESC
    FETCH FIRST 1 ROW WITH TIES
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

CREATE VIEW q5 AS
SELECT window_start, window_end, auction, bids FROM q5_hot;

CREATE VIEW q5_batch AS
SELECT window_start, window_start + interval '10 seconds' AS window_end, auction, bids
FROM (SELECT slice - n * interval '2 seconds' AS window_start, auction, sum(bids)::bigint AS bids,
             rank() OVER (PARTITION BY slice - n * interval '2 seconds' ORDER BY sum(bids) DESC)
      FROM (SELECT date_bin('2 seconds', date_time, 'epoch') AS slice, auction, count(*) AS bids
            FROM bid GROUP BY 1, 2) slices,
           generate_series(0, 4) n
      GROUP BY 1, 2) ranked
WHERE rank = 1;
