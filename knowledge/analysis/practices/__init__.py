"""What a policy says on each practice in the taxonomy."""
