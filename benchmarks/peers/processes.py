"""The CPU time of this process and all that it started."""

import psutil


def cpu() -> float:
    """In seconds. A process that has ended is counted in its parent's time."""
    total = 0.0
    for process in (ours := psutil.Process(), *ours.children(recursive=True)):
        try:
            total += sum(process.cpu_times()[:4])
        except psutil.NoSuchProcess:
            return cpu()
    return total
