"""One module for each verb of `dshm-e2e`.

The first line of its docstring is its help, and `main(arguments)` returns its exit status. A `Broken` that leaves
`main` is shown as an error without a traceback.
"""
