"""Everything observed during one scenario, as plain data. Times are seconds since the epoch, on the harness's clock."""
