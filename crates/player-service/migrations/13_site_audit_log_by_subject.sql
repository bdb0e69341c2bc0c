CREATE INDEX CONCURRENTLY site_audit_log_by_subject ON site_audit_log (subject, id);
