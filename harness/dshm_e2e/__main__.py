"""`python -m dshm_e2e` is `dshm-e2e`."""

from dshm_e2e.cli import main

main()
