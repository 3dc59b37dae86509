"""`score` and `filter`: which rows to keep, and the account of the job."""
