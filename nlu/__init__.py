"""Turns the text of a message into a Request: its language, its questions and its sites."""
