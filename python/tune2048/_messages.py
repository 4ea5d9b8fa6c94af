"""What the cluster's side tells the tuner."""

from typing import Any

Message = dict[str, Any]


class ClusterError(Exception):
    """What went wrong, and how to fix it."""
