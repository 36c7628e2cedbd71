"""Plays a run's episodes in other processes.

Dask starts each episode on a worker, and starts it again elsewhere if that worker dies. The worker then calls the
coordinator, which is the only process that holds the database, the budget and the rate limits. So a worker that has
been replaced, or that outlives its coordinator, can neither store nor spend anything.
"""
