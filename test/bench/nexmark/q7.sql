-- Highest bid: who bid the highest price of each 10 seconds, and on what.
SELECT windowstream.create_view('q7_highest', $$
    SELECT max(price) AS price
    FROM bid
    GROUP BY windowstream.tumble(date_time, '10 seconds')
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

SELECT windowstream.create_view('q7_bids', $$
    SELECT auction, bidder, max(price) AS price
    FROM bid
    GROUP BY auction, bidder, windowstream.tumble(date_time, '10 seconds')
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

CREATE VIEW q7 AS
SELECT window_start, window_end, auction, bidder, price
FROM q7_bids JOIN q7_highest USING (window_start, window_end, price)
WHERE window_end <= (SELECT least(windowstream.closed_until('q7_bids'),
                                  windowstream.closed_until('q7_highest')));

CREATE VIEW q7_batch AS
SELECT DISTINCT window_start, window_start + interval '10 seconds' AS window_end,
       auction, bidder, price
FROM bid
JOIN (SELECT date_bin('10 seconds', date_time, 'epoch') AS window_start, max(price) AS price
      FROM bid GROUP BY 1) highest USING (price)
WHERE date_time >= window_start AND date_time < window_start + interval '10 seconds';
