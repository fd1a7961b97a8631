"""One run over many files: discovery, cache, workers, baseline, changes and fixes."""
