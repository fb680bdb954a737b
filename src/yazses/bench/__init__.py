"""The benchmarks: latency, accuracy and the language matrix."""
