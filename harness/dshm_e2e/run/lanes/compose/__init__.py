"""The compose and emulator lanes: the services of docker-compose.yml, in a project for each worker."""
