"""Speed, as ratios within one run. Each module with a `run(folder)` is a topic: `python -m benchmarks [NAME...]`."""
