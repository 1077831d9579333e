"""Work that nobody does on the spot: the queue, both of its ends, and the chores that feed it."""
