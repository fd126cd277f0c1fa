"""The open project, the jobs that change it, and the signal that panels follow."""
