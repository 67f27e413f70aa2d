-- Processing-time windows: each bidder's bids in 10 seconds of the clock.
SELECT windowstream.create_view('q12_counts', $$
    SELECT bidder, count(*) AS bids
    FROM bid
    GROUP BY bidder, windowstream.tumble(windowstream.processing_time(), '10 seconds')
$$);

-- The clock decides which window takes a bid, so only the windows' shape and the totals are known.
CREATE VIEW q12 AS
SELECT bidder, sum(bids)::bigint AS bids,
       bool_and(window_start = date_bin('10 seconds', window_start, 'epoch')
                AND window_end = window_start + interval '10 seconds') AS aligned
FROM q12_counts
GROUP BY bidder;

CREATE VIEW q12_batch AS
SELECT bidder, count(*) AS bids, true AS aligned FROM bid GROUP BY bidder;
