"""What every skill builds its replies with."""
