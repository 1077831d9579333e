"""The terminal and the chat platforms: each turns events into a Message and draws a Reply."""
