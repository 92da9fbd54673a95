"""Questions, approvals and hand-offs, and the guards that turn them off."""
