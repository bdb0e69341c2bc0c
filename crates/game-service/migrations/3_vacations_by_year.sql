-- The `<>` is always true. It keeps this index for the query that repeats it.
CREATE INDEX CONCURRENTLY vacations_running_by_year ON vacations (year) WHERE away_until IS NOT NULL AND year <> 0;
