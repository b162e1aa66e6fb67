"""The public names for making test photos, and for telling whether two files show the same picture."""

from dshm_e2e.phone.pictures import *  # noqa: F403
from dshm_e2e.phone.pictures import __all__ as __all__
