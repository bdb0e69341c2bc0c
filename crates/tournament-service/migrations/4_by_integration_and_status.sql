CREATE INDEX CONCURRENTLY tournaments_by_integration ON tournaments (integration_id, status);
