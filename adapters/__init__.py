"""The terminal, the chat platforms and the web: each makes a Message and draws a Reply."""
