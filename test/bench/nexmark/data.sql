-- Inserts :rows events, :rate (default 10,000) for each second of event time.
\if :{?rate}
\else
\set rate 10000
\endif
CALL nexmark_generate(:rows, :rate);
