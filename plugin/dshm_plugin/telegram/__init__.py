"""The optional Telegram channel: prompts from a forum's topics, and answers back through a durable outbox."""
