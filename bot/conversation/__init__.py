"""What a chat is talking about, and what each message means in that light."""
