"""One module for each verb of `dshm-e2e`.

Its docstring is its help. typer reads its options from the parameters of `main`, which returns its exit status; one
named `for_pytest` receives every other argument. A `Broken` that leaves `main` is shown without a traceback.
"""
