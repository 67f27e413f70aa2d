-- New sellers: people who opened an auction in the same 10 seconds in which they joined.
SELECT windowstream.create_view('q8_people', $$
    SELECT id, name, count(*) AS registrations
    FROM person
    GROUP BY id, name, windowstream.tumble(date_time, '10 seconds')
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

SELECT windowstream.create_view('q8_sellers', $$
    SELECT seller AS id, count(*) AS auctions
    FROM auction
    GROUP BY seller, windowstream.tumble(date_time, '10 seconds')
$$, watermark_delay => '4 seconds', allowed_lateness => '0');

CREATE VIEW q8 AS
SELECT window_start, window_end, id, name
FROM q8_people JOIN q8_sellers USING (window_start, window_end, id)
WHERE window_end <= (SELECT least(windowstream.closed_until('q8_people'),
                                  windowstream.closed_until('q8_sellers')));

CREATE VIEW q8_batch AS
SELECT window_start, window_start + interval '10 seconds' AS window_end, id, name
FROM (SELECT id, name, date_bin('10 seconds', date_time, 'epoch') AS window_start FROM person) p
WHERE (id, window_start) IN (SELECT seller, date_bin('10 seconds', date_time, 'epoch')
                             FROM auction);
