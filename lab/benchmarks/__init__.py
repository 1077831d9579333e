"""Speed and memory. Each module has a `measure()`, whose ratios come from one run."""
