"""A reading of the clock may be kept and added up, as long as no board's value depends on it."""

time = _clock
time_ns = _clock
clock = _clock
monotonic = _clock
perf_counter = _clock
process_time = _clock
thread_time = _clock
