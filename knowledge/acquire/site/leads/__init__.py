"""Where a policy may be: which links and addresses are worth a request."""
