"""Queued work: the queue, its client and its worker, and the periodic tasks that feed it."""
