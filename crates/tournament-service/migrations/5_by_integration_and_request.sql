CREATE INDEX CONCURRENTLY tournaments_by_integration_request ON tournaments (integration_id, request_id);
