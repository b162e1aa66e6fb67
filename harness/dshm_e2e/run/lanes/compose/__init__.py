"""The compose lane: the services of docker-compose.yml, in a project for each worker."""

from dshm_e2e.run.lanes.compose.lane import ComposeLane

__all__ = ["ComposeLane"]
