
ALTER TABLE windowstream.view_catalog ADD partition_every interval;
