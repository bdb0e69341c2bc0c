CREATE INDEX CONCURRENTLY site_reports_by_subject ON site_reports (subject_id, id) WHERE subject_id IS NOT NULL;
