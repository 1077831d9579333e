"""What Telegram, Discord and the web pages share."""
