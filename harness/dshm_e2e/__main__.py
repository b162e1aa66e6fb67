"""`python -m dshm_e2e` is `dshm-e2e`."""

from dshm_e2e.run.cli import main

main()
