-- User sessions: each bidder's bids in a session, which ends after 10 quiet seconds.
SELECT windowstream.create_view('q11_sessions', $$
    SELECT bidder, count(*) AS bids
    FROM bid
    GROUP BY bidder, windowstream.session(date_time, '10 seconds')
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

CREATE VIEW q11 AS
SELECT window_start, window_end, bidder, bids FROM q11_sessions;

CREATE VIEW q11_batch AS
SELECT min(date_time) AS window_start, max(date_time) + interval '10 seconds' AS window_end,
       bidder, count(*) AS bids
FROM (SELECT bidder, date_time,
             count(*) FILTER (WHERE opens) OVER (PARTITION BY bidder ORDER BY date_time) AS session
      FROM (SELECT bidder, date_time,
                   date_time - lag(date_time) OVER (PARTITION BY bidder ORDER BY date_time)
                       > interval '10 seconds' AS opens
            FROM bid) marked) numbered
GROUP BY bidder, session;
