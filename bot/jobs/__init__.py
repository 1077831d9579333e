"""Work for other processes: the pool, the queue on Redis, and the periodic tasks that feed them."""
