"""What a scenario holds in its hands: the phone, the computer, the network, chats and tasks."""
