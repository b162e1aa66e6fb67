"""Say which lanes can run here, and what the others need.

Exits with 1 if the one in --lane cannot run with these options.
"""

from dshm_e2e.run import options
from dshm_e2e.run.doctor import examine
from dshm_e2e.run.options import Options


@options.taken
def main(chosen: Options) -> int:
    return 0 if examine(chosen) else 1
