"""Makes our own one-roll games fast on a processor that has only AVX2."""
