"""Which GDPR concepts a policy covers."""
