"""The clock for a race between calls that each use one thread.

By the wall clock, a busy machine flatters the quicker call: it fits in one time slice, while the
slower one is interrupted. Processor time is fair to both. But Windows counts that in steps of
16 ms, which is too coarse to time a call.
"""

import os
import time

race_clock = time.perf_counter if os.name == "nt" else time.process_time
